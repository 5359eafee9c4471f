<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Screen">

    <LinearLayout style="@style/Column">

        <TextView
            style="@style/Row"
            android:accessibilityHeading="true"
            android:text="@string/objects"
            android:textAppearance="?android:textAppearanceLarge" />

        <TextView android:id="@+id/status" style="@style/Spoken" />

        <LinearLayout android:id="@+id/rows" style="@style/Row" android:orientation="vertical" />
    </LinearLayout>
</ScrollView>
