# Ringback hears and speaks, and an outside agent such as mcp_agent.py decides what to say.
slug: external
brain: external
greeting: Hello, how can I help?
modes: [conversation, meeting, dictation]
