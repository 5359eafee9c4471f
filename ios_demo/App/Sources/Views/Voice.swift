// The iOS 18 SDK does not yet say which of AVFoundation's classes are Sendable.
@preconcurrency import AVFoundation
import Accessibility
import UIKit

/// Speaks through VoiceOver if that is on, so that two voices never talk at once.
@MainActor
enum Voice {
  private static let synthesizer = AVSpeechSynthesizer()

  static func say(_ text: String) {
    if UIAccessibility.isVoiceOverRunning {
      AccessibilityNotification.Announcement(text).post()
    } else {
      synthesizer.stopSpeaking(at: .immediate)  // An old direction is a wrong one.
      synthesizer.speak(AVSpeechUtterance(string: text))
    }
  }
}
