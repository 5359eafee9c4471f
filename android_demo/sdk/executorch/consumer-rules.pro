# The native libraries find these classes by name.
-keep class org.pytorch.executorch.** { *; }
-keep class com.facebook.jni.** { *; }
-dontwarn javax.annotation.Nullable
