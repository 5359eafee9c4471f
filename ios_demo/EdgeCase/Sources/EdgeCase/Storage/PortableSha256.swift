#if !canImport(CryptoKit)
import Foundation

/// SHA-256 (FIPS 180-4) with CryptoKit's interface, for Linux, where Foundation has no hashes.
struct PortableSha256 {
  private static let blockSize = 64
  private static let roundConstants: [UInt32] = [
    0x428A_2F98, 0x7137_4491, 0xB5C0_FBCF, 0xE9B5_DBA5, 0x3956_C25B, 0x59F1_11F1, 0x923F_82A4,
    0xAB1C_5ED5, 0xD807_AA98, 0x1283_5B01, 0x2431_85BE, 0x550C_7DC3, 0x72BE_5D74, 0x80DE_B1FE,
    0x9BDC_06A7, 0xC19B_F174, 0xE49B_69C1, 0xEFBE_4786, 0x0FC1_9DC6, 0x240C_A1CC, 0x2DE9_2C6F,
    0x4A74_84AA, 0x5CB0_A9DC, 0x76F9_88DA, 0x983E_5152, 0xA831_C66D, 0xB003_27C8, 0xBF59_7FC7,
    0xC6E0_0BF3, 0xD5A7_9147, 0x06CA_6351, 0x1429_2967, 0x27B7_0A85, 0x2E1B_2138, 0x4D2C_6DFC,
    0x5338_0D13, 0x650A_7354, 0x766A_0ABB, 0x81C2_C92E, 0x9272_2C85, 0xA2BF_E8A1, 0xA81A_664B,
    0xC24B_8B70, 0xC76C_51A3, 0xD192_E819, 0xD699_0624, 0xF40E_3585, 0x106A_A070, 0x19A4_C116,
    0x1E37_6C08, 0x2748_774C, 0x34B0_BCB5, 0x391C_0CB3, 0x4ED8_AA4A, 0x5B9C_CA4F, 0x682E_6FF3,
    0x748F_82EE, 0x78A5_636F, 0x84C8_7814, 0x8CC7_0208, 0x90BE_FFFA, 0xA450_6CEB, 0xBEF9_A3F7,
    0xC671_78F2,
  ]

  private var state: [UInt32] = [
    0x6A09_E667, 0xBB67_AE85, 0x3C6E_F372, 0xA54F_F53A, 0x510E_527F, 0x9B05_688C, 0x1F83_D9AB,
    0x5BE0_CD19,
  ]
  private var pending = Data()
  private var length: UInt64 = 0

  mutating func update(data: Data) {
    length += UInt64(data.count)
    let bytes = pending.isEmpty ? data : pending + data
    bytes.withUnsafeBytes { compress(blocks: $0) }
    pending = Data(bytes.suffix(bytes.count % Self.blockSize))
  }

  func finalize() -> [UInt8] {
    let zeros = (2 * Self.blockSize - 9 - pending.count) % Self.blockSize
    let bits = withUnsafeBytes(of: (length * 8).bigEndian) { Data($0) }
    var padded = self
    padded.update(data: Data([0x80]) + Data(count: zeros) + bits)
    return padded.state.map(\.bigEndian).withUnsafeBytes { Array($0) }
  }

  private mutating func compress(blocks: UnsafeRawBufferPointer) {
    func rotated(_ word: UInt32, _ bits: UInt32) -> UInt32 { word >> bits | word << (32 - bits) }

    let constants = Self.roundConstants
    var words = [UInt32](repeating: 0, count: 64)
    for start in stride(from: 0, through: blocks.count - Self.blockSize, by: Self.blockSize) {
      for t in 0..<16 {
        words[t] = blocks.loadUnaligned(fromByteOffset: start + 4 * t, as: UInt32.self).bigEndian
      }
      for t in 16..<64 {
        let (early, late) = (words[t - 15], words[t - 2])
        let sigma0: UInt32 = rotated(early, 7) ^ rotated(early, 18) ^ (early >> 3)
        let sigma1: UInt32 = rotated(late, 17) ^ rotated(late, 19) ^ (late >> 10)
        words[t] = words[t - 16] &+ sigma0 &+ words[t - 7] &+ sigma1
      }
      var (a, b, c, d) = (state[0], state[1], state[2], state[3])
      var (e, f, g, h) = (state[4], state[5], state[6], state[7])
      for t in 0..<64 {
        let sum0 = rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)
        let sum1 = rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)
        let choice: UInt32 = (e & f) ^ (~e & g)
        let majority: UInt32 = (a & b) ^ (c & (a ^ b))
        let mixed: UInt32 = h &+ sum1 &+ choice &+ constants[t] &+ words[t]
        (h, g, f, e) = (g, f, e, d &+ mixed)
        (d, c, b, a) = (c, b, a, mixed &+ sum0 &+ majority)
      }
      for (index, word) in [a, b, c, d, e, f, g, h].enumerated() { state[index] &+= word }
    }
  }
}
#endif
