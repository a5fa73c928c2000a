# Runs the cooling.onnx that export-a-model.js writes, on SIMULATED curves. It needs numpy and onnxruntime.
import json

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession("cooling.onnx")
layout = json.loads(session.get_modelmeta().custom_metadata_map["layout"])
times = np.array(layout["channels"][0]["times"])

minutes = np.array([6.0, 9.5, 13.0])
curves = 20 + 60 * np.exp(-times / minutes[:, None])
curves[2, 20] = np.nan  # a lost reading

outputs = session.run(["prediction", "lower", "upper"], {"input": curves})
for true, (estimate, lower, upper) in zip(minutes, np.hstack(outputs)):
    print(f"{estimate:.2f} minutes ({lower:.2f} to {upper:.2f}) for a true {true}")
