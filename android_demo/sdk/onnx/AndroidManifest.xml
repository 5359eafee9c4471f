<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:tools="http://schemas.android.com/tools"
    package="edgecase.onnx">

    <uses-sdk android:minSdkVersion="28" />

    <!--
        onnxruntime-android 1.32 starts its telemetry before any of an app's code, and asks for the
        network on its behalf. An app's own request outranks these lines. With `tools:selector`,
        manifest-merger 32 would keep each line as a request.
    -->
    <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" tools:node="remove" />
    <uses-permission android:name="android.permission.INTERNET" tools:node="remove" />

    <application>
        <provider android:name="ai.onnxruntime.TelemetryInitializer" tools:node="remove" />
    </application>
</manifest>
