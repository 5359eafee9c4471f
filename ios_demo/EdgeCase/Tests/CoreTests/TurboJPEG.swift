import Foundation
import XCTest

@testable import EdgeCase

/// A real JPEG codec for Linux: libjpeg-turbo, which Pillow also uses. It is opened at run time, so
/// that the package's manifest needs no paths or flags.
struct TurboJPEG: JPEGCodec {
  private typealias Bytes = UnsafeMutablePointer<UInt8>
  private typealias Open = @convention(c) () -> OpaquePointer
  private typealias Close = @convention(c) (OpaquePointer) -> Int32
  private typealias Compress = @convention(c) (
    OpaquePointer, UnsafePointer<UInt8>, Int32, Int32, Int32, Int32, UnsafeMutablePointer<Bytes?>,
    UnsafeMutablePointer<UInt>, Int32, Int32, Int32
  ) -> Int32
  private typealias Header = @convention(c) (
    OpaquePointer, UnsafePointer<UInt8>, UInt, UnsafeMutablePointer<Int32>,
    UnsafeMutablePointer<Int32>
  ) -> Int32
  private typealias Decompress = @convention(c) (
    OpaquePointer, UnsafePointer<UInt8>, UInt, Bytes, Int32, Int32, Int32, Int32, Int32
  ) -> Int32

  // TJPF_RGB, TJSAMP_420 and TJFLAG_ACCURATEDCT.
  private let rgb: Int32 = 0
  private let subsampling: Int32 = 2
  private let flags: Int32 = 4096

  func encode(_ pixels: Pixels, quality: Int) throws -> Data {
    var (jpeg, count): (Bytes?, UInt) = (nil, 0)
    defer { free(jpeg) }
    try call("tjCompress2", as: Compress.self, opening: "tjInitCompress") {
      $0(
        $1, pixels.bytes, Int32(pixels.width), 0, Int32(pixels.height), rgb, &jpeg, &count,
        subsampling, Int32(quality), flags)
    }
    return Data(bytes: try XCTUnwrap(jpeg), count: Int(count))
  }

  func decode(_ jpeg: Data, shortSide: Int) throws -> Pixels {
    let (file, count) = ([UInt8](jpeg), UInt(jpeg.count))
    var (columns, rows): (Int32, Int32) = (0, 0)
    try call("tjDecompressHeader", as: Header.self) { $0($1, file, count, &columns, &rows) }
    let factor = Decoding.factor(shortSide: Int(min(columns, rows)), keeping: shortSide)
    let (width, height) = ((Int(columns) + factor - 1) / factor, (Int(rows) + factor - 1) / factor)
    var bytes = [UInt8](repeating: 0, count: 3 * width * height)
    try call("tjDecompress2", as: Decompress.self) {
      $0($1, file, count, &bytes, Int32(width), 0, Int32(height), rgb, flags)
    }
    return try Pixels(bytes: bytes, width: width, height: height)
  }

  private func call<Function>(
    _ name: String, as type: Function.Type, opening: String = "tjInitDecompress",
    _ body: (Function, OpaquePointer) -> Int32
  ) throws {
    let library = try XCTUnwrap(dlopen("libturbojpeg.so.0", RTLD_NOW), "Install libturbojpeg0.")
    let handle = unsafeBitCast(dlsym(library, opening), to: Open.self)()
    defer { _ = unsafeBitCast(dlsym(library, "tjDestroy"), to: Close.self)(handle) }
    guard body(unsafeBitCast(dlsym(library, name), to: type), handle) == 0 else {
      throw CocoaError(.fileReadCorruptFile)
    }
  }
}
