const REFUSALS = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it in the address bar, or type instead.",
  NotFoundError: "No microphone was found. You can type instead.",
};

/** Calls `onFrame` with every 20 ms of sound. A muted microphone gives silence, as a telephone's does. */
export async function openMicrophone(onFrame) {
  if (!window.isSecureContext) {
    throw new Error("Browsers offer the microphone only over https or on localhost. You can type instead.");
  }
  const context = new AudioContext();
  let stream;
  const close = () => {
    stream?.getTracks().forEach((track) => track.stop());
    context.close();
  };
  try {
    // The listener learns the room's noise floor, which automatic gain and noise suppression would keep moving.
    const audio = { echoCancellation: true, autoGainControl: false, noiseSuppression: false };
    await context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
    stream = await navigator.mediaDevices.getUserMedia({ audio });
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const node = new AudioWorkletNode(context, "telephone", mono);
    node.port.onmessage = ({ data }) => onFrame(data);
    context.createMediaStreamSource(stream).connect(node);
  } catch (error) {
    close();
    throw new Error(REFUSALS[error.name] ?? `The microphone can't be used: ${error.message}. You can type instead.`);
  }
  return { close, mute: (muted) => stream.getTracks().forEach((track) => (track.enabled = !muted)) };
}
