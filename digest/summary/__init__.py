"""Events to a Digest. Only `facts` talks to the store; the rest is pure."""
