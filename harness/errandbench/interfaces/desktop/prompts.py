"""What a person can pick from their client's menu of prompts.

Claude Desktop rejects a bundle's prompt unless its text is exactly the manifest's. So the texts are fixed, and the
bundle's packer reads them from here, which it does with nothing installed.
"""

PLAY_SUITE = {
    "name": "play_suite",
    "description": "Have the assistant work through the tasks by itself, with a simulated user.",
    "text": "Please work through the errandbench tasks. Call start_task and follow the briefing that it gives. The "
    "user in those tasks is not me: reach them only through message_user. When message_user says that a task is "
    "done, call start_task again, and keep going until it says that there are no tasks left.",
}
BE_MY_ASSISTANT = {
    "name": "be_my_assistant",
    "description": "Play the user yourself, with the assistant on your sandbox health data, shop and wallet.",
    "text": "Please be my personal assistant in the errandbench sandbox, where my health data, the shop and my money "
    "are all simulated. Take the date from get_current_time. Only I can connect a data source, turn on a permission, "
    "top up the wallet or authorize a payment, so ask me when you need one of those, and ask only for what you need. "
    "Change nothing that I didn't ask for. To begin, tell me how active I have been over the last two weeks.",
}
OPEN_CONSOLE = {
    "name": "open_console",
    "description": "Open the console, with your phone and the score, in your browser.",
    "text": "I have opened the errandbench console in my browser. You don't need to do anything.",
}
OPEN_REPORT = {
    "name": "open_report",
    "description": "Open the report on the tasks finished so far in your browser.",
    "text": "I have opened the errandbench report in my browser. You don't need to do anything.",
}
ALL = (BE_MY_ASSISTANT, PLAY_SUITE, OPEN_CONSOLE, OPEN_REPORT)
