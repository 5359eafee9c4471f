extension Optional {
  /// For binding an alert to the value that it shows: dismissing the alert clears the value.
  var isPresent: Bool {
    get { self != nil }
    set { if !newValue { self = nil } }
  }
}
