"""The leaderboard's page. These modules decide what it holds; `templates/` lays it out and draws its charts."""
