<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:tools="http://schemas.android.com/tools">

    <uses-permission android:name="android.permission.CAMERA" />
    <!-- Photos never leave the phone, whatever a dependency's manifest asks for. -->
    <uses-permission android:name="android.permission.INTERNET" tools:node="remove" />
    <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" tools:node="remove" />

    <uses-feature android:name="android.hardware.camera" android:required="false" />

    <application
        android:name=".DemoApplication"
        android:allowBackup="false"
        android:icon="@android:drawable/ic_menu_camera"
        android:label="@string/app_name"
        android:supportsRtl="true"
        android:theme="@android:style/Theme.DeviceDefault.NoActionBar">

        <!-- ONNX Runtime's telemetry, which would start before any of the app's code. -->
        <provider android:name="ai.onnxruntime.TelemetryInitializer" tools:node="remove" />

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
        android:targetPackage="edgecase.demo" />
</manifest>
