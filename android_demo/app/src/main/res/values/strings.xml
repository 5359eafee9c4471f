<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">edge-case</string>
    <string name="viewfinder">Camera view</string>
    <string name="loading">Loading…</string>
    <string name="learning">Learning…</string>
    <string name="unknown">Unknown</string>
    <string name="nothing_taught">No objects yet. Name one, and take a few photos of it.</string>
    <string name="camera_refused">To recognise objects live, allow the camera in Settings.</string>
    <string name="camera_failed">The camera is not available. You can still pick photos.</string>

    <string name="name">Name of the object</string>
    <string name="take_photo">Take photo</string>
    <string name="pick_photos">Pick photos</string>
    <string name="discard">Discard photos</string>
    <string name="teach">Teach</string>
    <string name="taught">Learned %1$s.</string>
    <plurals name="draft">
        <item quantity="one">%1$d photo ready. Take a few more, from other sides.</item>
        <item quantity="other">%1$d photos ready.</item>
    </plurals>

    <string name="objects">My objects</string>
    <plurals name="object_row">
        <item quantity="one">%1$s, %2$d photo</item>
        <item quantity="other">%1$s, %2$d photos</item>
    </plurals>
    <string name="remove">Remove</string>
    <string name="remove_object">Remove %1$s</string>
    <string name="confirm_removal">Remove %1$s and delete its photos?</string>
    <string name="removed">Removed %1$s.</string>
    <string name="repair">Go on with the photos that are whole</string>

    <string name="benchmark">Benchmark</string>
    <string name="model">Model to measure</string>
    <string name="run">Run</string>
    <string name="share">Share JSON</string>
    <string name="measuring">Measuring, step %1$d of %2$d…</string>
    <string name="parity_passed">Done. The outputs match the reference. Reopen this screen to run again.</string>
    <string name="parity_failed">Done, but the outputs do not match the reference.</string>
</resources>
