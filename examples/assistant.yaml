# Takes minutes on a conference call, and takes dictation. It needs no chat model.
slug: assistant
name: Sam
greeting: This is Sam. I can take minutes, or take a dictation.
prompt: You are a personal assistant on the telephone.
modes: [conversation, meeting, dictation]
