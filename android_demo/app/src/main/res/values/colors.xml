<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="launcher">#006B5F</color>
</resources>
