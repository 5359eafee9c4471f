package edgecase.demo

import edgecase.Engine
import edgecase.onnx.Onnx

val ENGINE: Engine = Onnx
