package edgecase

import java.io.IOException
import java.nio.file.InvalidPathException

/** A refusal. Its message names the cause and, where there is one, the remedy. */
public sealed class EdgeCaseError(override val message: String, cause: Throwable? = null) :
    RuntimeException(message, cause)

/** A photo, label, folder or option that cannot be used. */
public class InvalidInput(message: String, cause: Throwable? = null) :
    EdgeCaseError(message, cause)

/** Input past one of the [Limits]. */
public class LimitExceeded(message: String) : EdgeCaseError(message)

/** A bundle, profile or library that is not as it was written. */
public class DamagedFile(message: String, cause: Throwable? = null) :
    EdgeCaseError(message, cause)

/** A file from a later release. */
public class UnsupportedVersion(message: String) : EdgeCaseError(message)

/** A profile that was made by another model. */
public class ModelMismatch(message: String) : EdgeCaseError(message)

/** An engine that the bundle does not hold or that this device cannot run. */
public class EngineUnavailable(message: String, cause: Throwable? = null) :
    EdgeCaseError(message, cause)

/** The engine could not load or run a graph, or gave numbers that are not finite. */
public class EngineFailure(message: String, cause: Throwable? = null) :
    EdgeCaseError(message, cause)

/** A call that needs the engine, after [ModelBundle.close]. */
public class BundleClosed : EdgeCaseError("The bundle is closed. Load it again.")

/** The operating system refused a read or a write. */
public class StorageError(message: String, cause: Throwable? = null) :
    EdgeCaseError(message, cause)

/** Reports an [IOException] as a refusal that names the file. */
internal inline fun <T> storageErrors(action: String, subject: Any, block: () -> T): T = try {
    block()
} catch (error: IOException) {
    throw StorageError("Cannot $action $subject: $error.", error)
} catch (error: InvalidPathException) {
    throw InvalidInput("Cannot $action $subject: ${error.reason}.", error)
}
