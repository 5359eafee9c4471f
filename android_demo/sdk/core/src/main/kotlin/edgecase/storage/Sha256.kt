package edgecase.storage

import java.security.MessageDigest

internal val SHA256 = Regex("[0-9a-f]{64}")

internal fun requireSha256(text: String) = require(SHA256.matches(text)) { "a hash is not SHA-256" }

internal inline fun sha256(feed: MessageDigest.() -> Unit): String =
    MessageDigest.getInstance("SHA-256").apply(feed).digest().toHexString()

internal fun sha256(data: ByteArray): String = sha256 { update(data) }
