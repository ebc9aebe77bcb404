from rteframe._store.run_files import read_decisions as read_decisions  # SHIM
