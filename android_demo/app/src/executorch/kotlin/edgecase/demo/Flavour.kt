package edgecase.demo

import edgecase.Engine
import edgecase.executorch.ExecuTorch

val ENGINE: Engine = ExecuTorch
