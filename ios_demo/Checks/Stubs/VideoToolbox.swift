@_exported import CoreVideo

@discardableResult
public func VTCreateCGImageFromCVPixelBuffer(
  _ buffer: CVPixelBuffer, options: CFDictionary?, imageOut: UnsafeMutablePointer<CGImage?>
) -> OSStatus { fatalError() }
