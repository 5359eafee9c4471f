"""Whether the written files still are the model: parity, and the gate on accuracy."""
