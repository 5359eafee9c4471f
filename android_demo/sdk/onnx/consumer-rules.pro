# The native library finds these classes by name.
-keep class ai.onnxruntime.** { *; }
