# The desktop's JPEG codec. On Android, the `android` module provides another.
-dontwarn java.awt.image.**
-dontwarn javax.imageio.**
