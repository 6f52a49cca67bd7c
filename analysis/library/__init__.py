"""The bundled pathways, and pathways that are drawn from known edges."""
