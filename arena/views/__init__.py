"""What every screen shares: tables, intervals and sentences. Nothing here draws."""
