"""The running hub: wires the parts together and watches their threads."""
