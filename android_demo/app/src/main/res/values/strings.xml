<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">edge-case</string>
    <string name="back">Back</string>
    <string name="cancel">Cancel</string>
    <string name="damaged">Some stored files are damaged. Repair keeps every photo that is whole.</string>
    <string name="dismiss">Dismiss</string>
    <string name="done">Done</string>
    <string name="loading">Loading…</string>
    <string name="not_open">The app could not start</string>
    <string name="repair">Repair</string>
    <string name="retry">Try again</string>

    <!-- The camera -->
    <string name="viewfinder">Camera view</string>
    <string name="camera_refused">The camera is off</string>
    <string name="camera_refused_text">Allow it to find your objects. Pictures never leave this phone. You can still teach from photos and videos.</string>
    <string name="allow_camera">Allow the camera</string>
    <string name="camera_failed">The camera is not available</string>
    <string name="camera_failed_text">You can still teach from photos and videos.</string>

    <!-- Finding -->
    <string name="nothing_taught">No objects yet</string>
    <string name="nothing_taught_text">Film your keys or your mug for five seconds, and the camera will find them from then on.</string>
    <string name="looking">Looking…</string>
    <string name="nothing_in_view">Nothing of yours in view</string>
    <string name="guide">Guide me to it</string>
    <string name="guide_to">Guide me to</string>
    <string name="guide_to_object">Guide me to %1$s</string>
    <string name="guidance_failed">I cannot guide you just now.</string>
    <string name="lost">Not in view. Turn slowly.</string>
    <string name="left">Left</string>
    <string name="right">Right</string>
    <string name="up">Up</string>
    <string name="down">Down</string>
    <string name="ahead">Straight ahead</string>
    <string name="near">Right in front of you</string>

    <!-- Teaching -->
    <string name="teach">Teach an object</string>
    <string name="new_object">Teach</string>
    <string name="name">Name of the object</string>
    <string name="not_mine">Not mine</string>
    <string name="not_mine_hint">Show the thing that is mistaken for one of yours.</string>
    <string name="camera_hint">Keep it in the middle of the view, or tap it.</string>
    <string name="photo_hint">If the photo shows several things, tap the right one.</string>
    <string name="clip_hint">If the object stays in one place throughout, you can tap it.</string>
    <string name="marked">Fit the square to the object, and keep it there.</string>
    <string name="mark_size">Size of the square</string>
    <string name="clear_mark">Clear the square</string>
    <string name="film">Film it</string>
    <string name="filming">Move the phone slowly around it.</string>
    <string name="filmed">Done. Add more, or press Learn.</string>
    <string name="take_photo">Take photo</string>
    <string name="photo_taken">Taken.</string>
    <string name="nothing_taken">The camera gave no picture.</string>
    <string name="pick_photos">Pick photos</string>
    <string name="pick_video">Pick a video</string>
    <string name="photo">Photo %1$d</string>
    <string name="clip">Video %1$d</string>
    <string name="shot_on_show">The chosen picture</string>
    <string name="discard">Discard</string>
    <string name="confirm_discard">Discard these pictures?</string>
    <string name="learn">Learn</string>
    <string name="working">Working…</string>
    <string name="stop">Stop</string>

    <string name="learned">Learned %1$s.</string>
    <string name="ignored">That will be ignored.</string>
    <plurals name="kept">
        <item quantity="one">%1$d photo kept</item>
        <item quantity="other">%1$d photos kept</item>
    </plurals>
    <string name="review_photos">Review photos</string>
    <string name="advice_dark">Some photos are blank or too dark. Check the light and the lens, and add more.</string>
    <string name="advice_blurred">Some photos are blurred. Move the phone more slowly, and add more.</string>
    <string name="advice_too_small">It is very small in some photos. Go closer, and add more.</string>
    <string name="advice_same_view">All photos show the same side. Add some from other sides.</string>
    <string name="advice_no_common_object">The photos do not seem to show one thing. Keep it in the middle of the view.</string>
    <string name="advice_unlike_others">Some photos seem to show something else.</string>
    <string name="advice_already_taught">This seems to be %1$s, which you have already taught.</string>
    <string name="advice_confusable">This is easily confused with %1$s. Add photos of what sets them apart.</string>

    <!-- Objects -->
    <string name="objects">My objects</string>
    <plurals name="photos">
        <item quantity="one">%1$d photo</item>
        <item quantity="other">%1$d photos</item>
    </plurals>
    <string name="unreadable">This photo cannot be read</string>
    <string name="not_mine_text">What these photos show is never named.</string>
    <string name="add_photos">Add photos</string>
    <string name="rename">Rename</string>
    <string name="save">Save</string>
    <string name="remove">Remove</string>
    <string name="delete">Delete</string>
    <string name="delete_photo">Delete photo %1$d</string>
    <string name="confirm_removal">Delete %1$s and its photos?</string>
    <string name="confirm_photo_removal">Delete this photo?</string>
    <string name="confirm_ignored_removal">Delete these photos, and stop ignoring what they show?</string>

    <!-- The benchmark -->
    <string name="benchmark">Benchmark</string>
    <string name="benchmark_text">Measures the model\'s speed and memory on this phone, and checks its outputs.</string>
    <string name="run">Run</string>
    <string name="share">Share JSON</string>
    <string name="measuring">Measuring, step %1$d of %2$d…</string>
    <string name="parity_passed">Done. The outputs match the reference. Reopen this screen to run again.</string>
    <string name="parity_failed">Done, but the outputs do not match the reference.</string>
</resources>
