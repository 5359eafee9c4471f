<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Screen"
    android:keepScreenOn="true">

    <LinearLayout style="@style/Column">

        <TextView
            style="@style/Row"
            android:labelFor="@+id/format"
            android:text="@string/model"
            android:textAppearance="?android:textAppearanceLarge" />

        <Spinner android:id="@+id/format" style="@style/Row" />

        <LinearLayout style="@style/Row">
            <Button android:id="@+id/run" style="@style/Half" android:text="@string/run" />
            <Button android:id="@+id/share" style="@style/Half" android:text="@string/share" />
        </LinearLayout>

        <TextView android:id="@+id/status" style="@style/Spoken" />

        <TextView
            android:id="@+id/report"
            style="@style/Row"
            android:fontFamily="monospace"
            android:textIsSelectable="true" />
    </LinearLayout>
</ScrollView>
