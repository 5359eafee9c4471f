// hold-lock FILE
//
// Tries for a POSIX record lock on all of FILE, as Python's and Java's libraries do. It prints "busy"
// and ends, or prints "held" and keeps the lock until it is killed.

import Foundation

let descriptor = open(CommandLine.arguments[1], O_RDWR)
precondition(descriptor >= 0, "There is no such file.")
var wholeFile = flock()
wholeFile.l_type = Int16(F_WRLCK)
let isHeld = fcntl(descriptor, F_SETLK, &wholeFile) == 0

FileHandle.standardOutput.write(Data((isHeld ? "held" : "busy").utf8))
let parent = getppid()
while isHeld, getppid() == parent { sleep(1) }
