<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">

    <uses-permission android:name="android.permission.CAMERA" />

    <uses-feature android:name="android.hardware.camera" android:required="false" />

    <application
        android:name=".DemoApplication"
        android:allowBackup="false"
        android:dataExtractionRules="@xml/no_backup"
        android:fullBackupContent="false"
        android:icon="@android:drawable/ic_menu_camera"
        android:label="@string/app_name"
        android:supportsRtl="true"
        android:theme="@android:style/Theme.DeviceDefault.NoActionBar">

        <activity
            android:name=".MainActivity"
            android:exported="true"
            android:windowSoftInputMode="adjustResize|stateHidden">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>

        <activity android:name=".ObjectsActivity" android:label="@string/objects" />

        <!-- A process of its own, so that the peak memory is the benchmark's alone. -->
        <activity
            android:name=".BenchmarkActivity"
            android:label="@string/benchmark"
            android:process=":benchmark" />

        <activity
            android:name=".ForegroundActivity"
            android:label="@string/benchmark"
            android:showWhenLocked="true"
            android:turnScreenOn="true" />
    </application>

    <instrumentation
        android:name=".BenchmarkInstrumentation"
        android:targetPackage="${applicationId}" />
</manifest>
