package edgecase.demo

import edgecase.EngineUnavailable
import edgecase.android.AssetBundle
import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx

val ENGINES = listOf(ExecuTorch, Onnx).associateBy { it.name }

/** The shipped formats that this app can run. There is at least one. */
fun AssetBundle.runnableFormats() = formats.filter { it.engine in ENGINES }.ifEmpty {
    throw EngineUnavailable("The app's assets hold no model for ${ENGINES.keys}.")
}
