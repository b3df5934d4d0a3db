<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://planet.example/posts/two-homes/</loc></url>
<url><loc>https://planet.example/posts/mending-a-radio/</loc></url>
<url><loc>https://planet.example/</loc></url>
<url><loc>https://planet.example/2025/03/</loc></url>
<url><loc>https://planet.example/blogs/</loc></url>
<url><loc>https://planet.example/blogs/the-team/</loc></url>
<url><loc>https://planet.example/blogs/workbench/</loc></url>
<url><loc>https://planet.example/months/</loc></url>
<url><loc>https://planet.example/status/</loc></url>
<url><loc>https://planet.example/tags/</loc></url>
<url><loc>https://planet.example/tags/diy/</loc></url>
</urlset>
