"""Tables, oracles and checks that several test files share."""
