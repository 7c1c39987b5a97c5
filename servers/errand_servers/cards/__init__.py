"""The service named `chat`: the clock and the answer cards."""
