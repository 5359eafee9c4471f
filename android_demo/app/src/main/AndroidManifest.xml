<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">

    <uses-permission android:name="android.permission.CAMERA" />
    <uses-permission android:name="android.permission.VIBRATE" />

    <uses-feature android:name="android.hardware.camera" android:required="false" />

    <queries>
        <intent>
            <action android:name="android.intent.action.TTS_SERVICE" />
        </intent>
    </queries>

    <application
        android:name=".DemoApplication"
        android:allowBackup="false"
        android:dataExtractionRules="@xml/no_backup"
        android:fullBackupContent="false"
        android:icon="@mipmap/launcher"
        android:label="@string/app_name"
        android:supportsRtl="true"
        android:theme="@style/Window">

        <activity
            android:name=".MainActivity"
            android:exported="true"
            android:windowSoftInputMode="adjustResize|stateHidden">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>

        <!-- A process of its own, so that the peak memory is the benchmark's alone. -->
        <activity
            android:name=".benchmark.BenchmarkActivity"
            android:label="@string/benchmark"
            android:process=":benchmark" />

        <activity
            android:name=".benchmark.ForegroundActivity"
            android:label="@string/benchmark"
            android:showWhenLocked="true"
            android:turnScreenOn="true" />
    </application>

    <instrumentation
        android:name=".BenchmarkInstrumentation"
        android:targetPackage="${applicationId}" />
</manifest>
