<?php
/**
 * Plugin Name: feedloom
 * Description: Shows a feedloom site's active bloggers with [feedloom_bloggers], and its latest posts with [feedloom_posts count="10" collection="tech"]. Give the site's address under Settings > General.
 * Version: 0.1.0
 * Requires PHP: 7.4
 * License: MIT
 */

namespace Feedloom;

defined('ABSPATH') || exit;

const FRESH_SECONDS = 900;

function site_address(): string
{
    return trailingslashit(get_option('feedloom_url', ''));
}

/** The last good copy of a list, or null if there has never been one. */
function rows(string $list): ?array
{
    $url = site_address() . "embed/$list.json";
    $key = 'feedloom_' . md5($url);
    if (!get_transient($key)) {
        // Set first, so that a site that is down delays one visitor and not all.
        set_transient($key, 1, FRESH_SECONDS);
        $reply = wp_remote_get($url, ['timeout' => 5, 'limit_response_size' => MB_IN_BYTES]);
        $rows = json_decode(wp_remote_retrieve_body($reply), true);
        if (wp_remote_retrieve_response_code($reply) === 200 && is_list_of_rows($rows)) {
            // As JSON, which is ASCII: older databases refuse emoji.
            update_option($key, wp_json_encode($rows), false);
        }
    }
    return json_decode(get_option($key, 'null'), true);
}

function is_list_of_rows($rows): bool
{
    $is_row = fn($row) => is_string($row['title'] ?? null) && is_string($row['path'] ?? null)
        && is_string($row['author'] ?? '');
    return is_array($rows) && array_filter($rows, $is_row) === $rows;
}

/** Themes may run shortcodes twice, so brackets are escaped too; in hex, which WordPress leaves alone. */
function text(string $text): string
{
    return strtr(htmlspecialchars($text, ENT_QUOTES), ['[' => '&#x5B;', ']' => '&#x5D;']);
}

function render(string $kind, string $list, ?int $count): string
{
    $rows = get_option('feedloom_url') ? rows($list) : null;
    if ($rows === null) {
        $advice = "feedloom could not read embed/$list.json. Check its address under Settings > General.";
        return current_user_can('edit_posts') ? '<p>' . text($advice) . '</p>' : '';
    }
    $items = '';
    foreach (array_slice($rows, 0, $count) as $row) {
        $items .= sprintf(
            '<li><a href="%s" dir="auto">%s</a>%s</li>',
            esc_url(site_address() . $row['path']),
            text($row['title']),
            empty($row['author']) ? '' : ' <span dir="auto">' . text($row['author']) . '</span>'
        );
    }
    return "<ul class=\"feedloom-$kind\">$items</ul>";
}

add_shortcode('feedloom_bloggers', fn() => render('bloggers', 'bloggers', null));

add_shortcode('feedloom_posts', function ($given): string {
    $asked = shortcode_atts(['count' => 10, 'collection' => ''], $given);
    $slug = sanitize_title_with_dashes($asked['collection']);
    return render('posts', $slug === '' ? 'posts' : "posts-$slug", absint($asked['count']) ?: 10);
});

add_action('admin_init', function (): void {
    register_setting('general', 'feedloom_url', ['sanitize_callback' => 'esc_url_raw']);
    $field = fn() => printf(
        '<input id="feedloom_url" name="feedloom_url" type="url" class="regular-text" value="%s">',
        esc_attr(get_option('feedloom_url'))
    );
    add_settings_field('feedloom_url', 'feedloom site', $field, 'general', 'default', ['label_for' => 'feedloom_url']);
});
