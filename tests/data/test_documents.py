import rteframe


def test_how_a_text_is_cut_into_documents_changes_the_run_but_not_its_table():
    def run(first):
        rows = [(first, "a", True), ("a b", "c", False), ("d", "d", True), ("e", "a b", False)]
        return rteframe.run("dice", rteframe.Data("demo", test=rows))

    joined, cut = run("a b"), run(["a", "b"])
    assert joined.table == cut.table
    assert joined.id != cut.id
