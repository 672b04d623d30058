"""The table's side of the conversation: whether a sentence counts, the hub's questions, its nudges and its sleep."""
