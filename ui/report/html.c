#include "ui/report/html.h"

#include <stdlib.h>
#include <string.h>

static const char STYLE[] =
    ":root{color-scheme:light dark;--page:#f6f5f1;--card:#fff;--ink:#1d2329;--soft:#66707a;"
    "--rule:#e4e3dd;--main:#16708a;--best:#d9730d;--bad:#c23b4a;--good:#2e9e5b;--tint:#fdf1e3}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--page:#14181c;--card:#1d2329;"
    "--ink:#e6e8ea;--soft:#98a2ab;--rule:#323a42;--main:#5cb8d1;--best:#f2a541;--bad:#ef7583;"
    "--tint:#352b1c}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1080px;padding:40px 24px;background:var(--page);color:var(--ink);"
    "font:15px/1.5 system-ui,sans-serif;overflow-wrap:break-word}\n"
    "h1{margin:0;font-size:32px;letter-spacing:-.02em}h2{margin:40px 0 12px;font-size:20px}\n"
    "h3{margin:0 0 6px;font-size:15px}p{margin:0 0 8px}.soft,footer,dt,th{color:var(--soft)}\n"
    "footer{margin-top:40px;font-size:13px}\n"
    ".row{display:grid;gap:14px;margin:14px 0;"
    "grid-template-columns:repeat(auto-fit,minmax(min(100%,380px),1fr))}\n"
    ".row.small{grid-template-columns:repeat(auto-fill,minmax(min(100%,290px),1fr))}\n"
    ".row.pairs{grid-template-columns:repeat(auto-fill,minmax(min(100%,380px),1fr))}\n"
    ".stack{display:grid;gap:14px;grid-template:auto 1fr/minmax(0,1fr)}\n"
    ".card{background:var(--card);border:1px solid var(--rule);border-radius:10px;"
    "padding:16px 18px;min-width:0;break-inside:avoid}\n"
    ".big{font-size:34px;font-weight:650;line-height:1.2;color:var(--main);margin:0}\n"
    ".big.best{color:var(--best)}.card .soft{font-size:13px}\n"
    "dl{display:grid;grid-template-columns:fit-content(50%) minmax(0,1fr);gap:2px 18px;"
    "margin:10px 0 0}dd{margin:0}\n"
    ".scroll{overflow:auto;padding:6px 10px;break-inside:auto}\n"
    "@media screen{.scroll{max-height:640px;padding-top:0}}\n"
    "table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:6px 10px;text-align:left;border-bottom:1px solid var(--rule)}\n"
    "th{position:sticky;top:0;background:var(--card);font-weight:600;padding-top:12px}\n"
    "td{white-space:nowrap}td.note{white-space:pre-wrap;min-width:14em}\n"
    "tr:last-child td{border:0}.number{text-align:right}tr.best{background:var(--tint)}\n"
    "tr.excluded{color:var(--soft)}tr.excluded td:not(.remarks){text-decoration:line-through}\n"
    "td.remarks{color:var(--best)}\n"
    "svg{display:block;width:100%;height:auto;font-size:12px}svg text{fill:var(--soft)}\n"
    "svg .name{fill:var(--ink)}.grid{stroke:var(--rule)}\n"
    ".line{fill:none;stroke:var(--main);stroke-width:2;stroke-linejoin:round;"
    "stroke-linecap:round}\n"
    ".line.best{stroke:var(--best)}.line.faint{stroke-width:1;opacity:.35}\n"
    ".line.bad{stroke:var(--bad)}.line.guide{stroke:var(--soft);stroke-width:1;"
    "stroke-dasharray:4 4}\n"
    ".dot{fill:var(--main);opacity:.6}.dot.best{fill:var(--best);opacity:1}\n"
    ".dot.bad{fill:var(--bad)}.dot.beyond{fill:none;stroke:var(--soft)}\n"
    ".band{fill:var(--good);opacity:.13}.dot.pale{opacity:.25}\n"
    ".dot.awaits{fill:none;stroke:var(--best);stroke-width:1.5;opacity:1}.dot.now{fill:var(--soft);"
    "opacity:1}\n"
    "dt.outcome{color:var(--main)}th{vertical-align:bottom}th "
    "small{display:block;font-weight:400}\n"
    ".meter{height:6px;margin:0 0 10px;border-radius:3px;background:var(--rule)}\n"
    ".meter div{height:100%;border-radius:3px;background:var(--main)}\n"
    ".bar{fill:var(--main)}.bar.best{fill:var(--best)}\n";

void html_take(FILE *out, const char *tag, char *text) {
    fprintf(out, "<%s>", tag);
    markup_text(out, text);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
    free(text);
}

void html_begin(FILE *out, const char *title) {
    fputs("<!doctype html>\n<html lang='en-GB'><head><meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
          "<meta http-equiv='Content-Security-Policy' "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          out);
    html_element(out, "title", "%s", title);
    fprintf(out, "\n<style>\n%s</style></head><body>\n", STYLE);
}

void html_end(FILE *out) {
    fputs("<footer>Written by cairn " CAIRN_VERSION "</footer>\n</body></html>\n", out);
}
