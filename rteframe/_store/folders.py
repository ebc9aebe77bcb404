from rteframe._store.stored_run import UnreadableRunError as UnreadableRunError  # SHIM
