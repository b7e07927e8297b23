"""Opens the small ONNX models."""

from pathlib import Path

import onnxruntime


def one_thread_session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # the other cores hear and speak
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
