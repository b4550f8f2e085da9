"""The Research Organization Registry (ROR), and matching addresses to it offline."""
