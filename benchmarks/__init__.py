"""Speed, memory and quality beside the peers. docs/performance.md has the method and figures."""
