<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" style="@style/Row">

    <TextView
        android:id="@+id/label"
        style="@style/Half"
        android:gravity="center_vertical"
        android:textAppearance="?android:textAppearanceMedium" />

    <Button
        android:id="@+id/remove"
        style="@style/Row"
        android:layout_width="wrap_content"
        android:text="@string/remove" />
</LinearLayout>
