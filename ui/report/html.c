#include "ui/report/html.h"

#include <stdlib.h>
#include <string.h>

/* The page is 1,040 pixels wide. A topic has its words in a column of 270 and its picture beside
 * them; on a phone they are stacked, and on paper all is scaled down. */
static const char STYLE[] =
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}\n"
    "body{margin:0 auto;max-width:1088px;padding:48px 24px;background:var(--paper);"
    "color:var(--text);font:15px/1.5 system-ui,Helvetica Neue,Arial,sans-serif;"
    "overflow-wrap:break-word}\n"
    "h1,h2,h3,.verdict{color:var(--strong);line-height:1.25;break-after:avoid}\n"
    "h1{margin:0 0 4px;font-size:24px}h3{margin:0 0 8px;font-size:15px}\n"
    "h2{margin:56px 0 0;padding-bottom:10px;border-bottom:2px solid var(--strong);font-size:21px}\n"
    "h2 small{margin-left:10px;font-size:15px;font-weight:400}\n"
    "p{margin:0 0 8px}h2+p,table+p{margin-top:12px}small,.soft,footer,dt,th{color:var(--faint)}\n"
    ".good{--tone:var(--good)}.warn{--tone:var(--warn)}.bad{--tone:var(--bad)}\n"
    "footer{margin-top:48px;font-size:13px}\n"

    ".recommendation{margin-top:24px;padding:24px 28px 18px;background:var(--raised);"
    "border-top:4px solid var(--tone,var(--border));break-inside:avoid}\n"
    ".recommendation h2{margin:0 0 6px;padding:0;border:0;font-size:13px;letter-spacing:.07em;"
    "text-transform:uppercase;color:var(--faint)}\n"
    "p.verdict{margin:0 0 8px;font-size:32px;font-weight:700;letter-spacing:-.015em}\n"
    ".lead{max-width:46em;font-size:18px}\n"
    ".settings{display:flex;flex-wrap:wrap;align-content:start;gap:8px;margin:14px 0 8px}\n"
    ".settings div{max-width:100%;padding:7px 14px;background:var(--paper);border-radius:4px}\n"
    ".settings dt{font-size:13px}.settings dd{font-size:17px;font-weight:600;color:var(--strong)}\n"
    ".topic .settings div{background:var(--raised)}.topic .settings{margin-top:0}dd{margin:0}\n"
    ".columns{display:grid;gap:12px 40px;margin-top:22px;"
    "grid-template-columns:repeat(auto-fit,minmax(min(100%,280px),1fr))}\n"
    "ol{margin:0;padding-left:20px}li{margin-bottom:8px}li::marker{font-weight:700}\n"
    ".tag{font-weight:700;color:var(--tone,var(--faint));white-space:nowrap}\n"

    ".topic{display:grid;grid-template-columns:270px minmax(0,1fr);gap:10px 50px;padding:24px 0;"
    "break-inside:avoid}\n"
    ".topic+.topic,.multiples+.topic{border-top:1px solid var(--shade)}\n"
    ".topic>:first-child p{font-size:14px}.topic.words{padding:16px 0 8px}\n"
    ".multiples{display:grid;grid-auto-flow:dense;gap:18px 24px;padding-bottom:24px;"
    "grid-template-columns:repeat(auto-fill,minmax(min(100%,300px),1fr))}\n"
    "figure{margin:0;break-inside:avoid}figcaption{font-size:13px;font-weight:600}\n"
    "svg{display:block;max-width:100%;height:auto;overflow:visible;font-family:inherit}.narrow{"
    "display:none}\n"
    ".key{grid-column:1/-1}.multiples:empty{display:none}"
    ".multiples svg{width:100%}@media "
    "print,(min-width:680px){.double{grid-column:span 2}}\n"
    ".meter{height:8px;min-width:60px;background:var(--shade)}\n"
    ".meter div{height:100%;background:var(--model)}p+.meter{max-width:240px;margin-bottom:10px}\n"

    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:8px 16px 8px 0;text-align:left;border-bottom:1px solid var(--shade)}\n"
    "th{font-size:13px;font-weight:600;vertical-align:bottom}td{vertical-align:baseline}\n"
    "th small,td small{display:block;font-size:13px;font-weight:400}td "
    "strong{color:var(--strong)}\n"
    ".outcomes th{padding-top:14px}.outcomes tr{break-inside:avoid}.outcomes .tag{font-size:13px}\n"
    ".shares{font-size:14px}.shares td{padding-block:5px}.shares tr:last-child td{border:0}\n"
    ".shares td:nth-child(2){width:130px}.shares td:nth-child(3){text-align:right}\n"
    ".scroll{overflow:auto}.scroll table{font-size:13px}\n"
    ".scroll th,.scroll td{padding:5px 8px;text-align:right}.scroll td{white-space:nowrap}\n"
    ".scroll th{position:sticky;top:0;padding-top:12px;background:var(--paper)}\n"
    ".scroll .text,.scroll .remarks,.scroll .note{text-align:left}\n"
    ".scroll td.note{white-space:pre-wrap;min-width:14em}td.remarks{color:var(--warn)}\n"
    "tr.best{background:var(--raised);font-weight:600}tr.best .remarks{color:var(--good)}\n"
    "tr.excluded{color:var(--faint)}tr.excluded td:not(.remarks){text-decoration:line-through}\n"
    ".entries{display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:3px 24px;"
    "margin:14px 0;font-size:14px}.topic .entries{margin:0}\n"

    "@media screen{.long{max-height:640px;border-bottom:1px solid var(--border)}}\n"
    "@media screen and (max-width:900px){.topic{grid-template-columns:minmax(0,1fr)}}\n"
    "@media screen and (max-width:600px){body{padding:24px 16px}.wide{display:none}"
    ".narrow{display:block}.recommendation{margin-inline:-16px;padding:18px 16px 10px}"
    "p.verdict{font-size:25px}.lead{font-size:16px}h2 small{display:block;margin:2px 0 0}"
    ".outcomes thead{display:none}.outcomes tr,.shares tr{display:grid;padding:8px 0;"
    "border-bottom:1px solid var(--shade)}.outcomes td,.shares td{padding:2px 0;border:0}"
    ".outcomes td[data-title]{position:relative;padding-left:42%}.outcomes td:empty{display:none}"
    ".outcomes td::before{content:attr(data-title);position:absolute;left:0;color:var(--faint)}"
    ".shares tr{grid-template-columns:minmax(0,1fr) 130px 44px;align-items:center}"
    ".shares td:last-child{grid-column:1/4}}\n"
    "@page{margin:14mm}@media print{body{zoom:.66;padding:0;font-size:16px}"
    ".scroll{overflow:visible}.scroll td{white-space:normal;overflow-wrap:anywhere}"
    ".scroll th{position:static}}\n";

/* The page's own colours are the pictures'. */
static const struct {
    const char *name;
    Ink ink;
} COLOURS[] = {{"paper", INK_PAPER},   {"raised", INK_RAISED}, {"shade", INK_SHADE},
               {"border", INK_BORDER}, {"faint", INK_FAINT},   {"text", INK_TEXT},
               {"strong", INK_STRONG}, {"model", INK_MODEL},   {"good", INK_GOOD},
               {"warn", INK_WARN},     {"bad", INK_BAD}};

void html_take(FILE *out, const char *tag, char *text) {
    fprintf(out, "<%s>", tag);
    markup_text(out, text);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
    free(text);
}

void html_sentences(FILE *out, const char *tag, const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        html_element(out, tag, "%s", sentences->items[i]);
}

void html_meter(FILE *out, double share) {
    fprintf(out, "<div class='meter'><div style='width:%.1f%%'></div></div>", 100 * share);
}

static void put_theme(FILE *out, const SvgPage *page, Theme theme) {
    fprintf(out, ":root{color-scheme:%s;", theme == THEME_DARK ? "dark" : "light");
    for (int i = 0; i < COUNT_OF(COLOURS); i++)
        fprintf(out, "--%s:#%06x;", COLOURS[i].name, ink_colour(theme, COLOURS[i].ink));
    svg_palette(out, page, theme);
    fputs("}\n", out);
}

void html_page(FILE *out, const char *title, const SvgPage *page, const char *body) {
    fputs("<!doctype html>\n<html lang='en-GB'><head><meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
          "<meta http-equiv='Content-Security-Policy' "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          out);
    html_element(out, "title", "%s", title);
    fputs("\n<style>\n", out);
    put_theme(out, page, THEME_LIGHT);
    fputs("@media screen and (prefers-color-scheme:dark){", out);
    put_theme(out, page, THEME_DARK);
    fprintf(out, "}\n%s</style></head><body>\n%s", STYLE, body);
    fputs("<footer>Written by cairn " CAIRN_VERSION "</footer>\n</body></html>\n", out);
}
