"""The rule for one block: the plain version, its vector copies, and the choice among them."""
