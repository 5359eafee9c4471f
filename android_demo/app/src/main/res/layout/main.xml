<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto"
    style="@style/Screen">

    <LinearLayout style="@style/Column">

        <FrameLayout
            android:layout_width="280dp"
            android:layout_height="280dp"
            android:layout_gravity="center_horizontal">

            <!-- All of each frame, since things are found anywhere in it. -->
            <androidx.camera.view.PreviewView
                android:id="@+id/viewfinder"
                android:layout_width="match_parent"
                android:layout_height="match_parent"
                android:contentDescription="@string/viewfinder"
                app:scaleType="fitCenter" />

            <edgecase.demo.BoxesView
                android:id="@+id/boxes"
                android:layout_width="match_parent"
                android:layout_height="match_parent"
                android:importantForAccessibility="no" />
        </FrameLayout>

        <TextView
            android:id="@+id/answer"
            style="@style/Spoken"
            android:gravity="center"
            android:textAppearance="?android:textAppearanceLarge" />

        <EditText
            android:id="@+id/name"
            style="@style/Row"
            android:hint="@string/name"
            android:imeOptions="actionDone|flagNoPersonalizedLearning"
            android:importantForAutofill="no"
            android:inputType="textCapSentences" />

        <LinearLayout style="@style/Row">
            <Button android:id="@+id/take" style="@style/Half" android:text="@string/take_photo" />
            <Button android:id="@+id/pick" style="@style/Half" android:text="@string/pick_photos" />
        </LinearLayout>

        <LinearLayout style="@style/Row">
            <Button android:id="@+id/teach" style="@style/Half" android:text="@string/teach" />
            <Button android:id="@+id/discard" style="@style/Half" android:text="@string/discard" />
        </LinearLayout>

        <ProgressBar
            android:id="@+id/progress"
            style="?android:progressBarStyleHorizontal"
            android:layout_width="match_parent"
            android:layout_height="wrap_content"
            android:importantForAccessibility="no" />

        <TextView android:id="@+id/status" style="@style/Spoken" />

        <Button android:id="@+id/repair" style="@style/Row" android:text="@string/repair" />

        <LinearLayout style="@style/Row">
            <Button android:id="@+id/objects" style="@style/Half" android:text="@string/objects" />
            <Button android:id="@+id/benchmark" style="@style/Half" android:text="@string/benchmark" />
        </LinearLayout>
    </LinearLayout>
</ScrollView>
