BEGIN TRANSACTION;
CREATE TABLE details (
	run INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	fields TEXT NOT NULL, 
	source TEXT NOT NULL, 
	missing TEXT NOT NULL, 
	PRIMARY KEY (run, id, content)
);
CREATE TABLE files (
	origin TEXT NOT NULL, 
	path TEXT NOT NULL, 
	url TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	sha256 TEXT NOT NULL, 
	PRIMARY KEY (origin)
);
CREATE TABLE formats (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "formats" VALUES(1);
CREATE TABLE forms (
	run INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	site TEXT NOT NULL, 
	url TEXT NOT NULL, 
	language TEXT NOT NULL, 
	recipe JSON, 
	summary JSON, 
	ran_to_end BOOLEAN NOT NULL, 
	wanted JSON, 
	PRIMARY KEY (run, id)
);
INSERT INTO "forms" VALUES(1,'148dd304','127.0.0.1:43807','http://127.0.0.1:43807/','en','{"run": 1, "recipe": {"id": "148dd304", "url": "http://127.0.0.1:43807/", "form": {"index": 0, "xpath": "//form", "action": "http://127.0.0.1:43807/search", "method": "GET", "fields": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "hidden": [], "tree": {"label": null, "children": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "label_box": null}, "title": "Find a part", "kind": "search", "reason": "its button searches", "search_button": {"xpath": "//form/button[1]", "text": "Search", "name": "", "value": ""}, "language": "en", "segments": [{"attribute": "Name", "operators": [], "operands": ["name"]}, {"attribute": "Kind", "operators": [], "operands": ["kind"]}]}, "accepts_terms": false, "always": []}, "picked": [], "key": {"columns": ["sku"], "link": false, "dropped": [], "varying": [], "given": false, "shows_date": false}, "columns": [{"name": "sku", "link": false, "image": false, "volatile": false}, {"name": "name", "link": false, "image": false, "volatile": false}, {"name": "kind", "link": false, "image": false, "volatile": false}, {"name": "price", "link": false, "image": false, "volatile": false}], "template": {"columns": [{"name": "sku", "link": false, "image": false, "volatile": false}, {"name": "name", "link": false, "image": false, "volatile": false}, {"name": "kind", "link": false, "image": false, "volatile": false}, {"name": "price", "link": false, "image": false, "volatile": false}], "layouts": [{"locator": {"parents": "/html/body/table/tbody", "tag": "tr", "extent": "row", "marker": "", "width": 1, "opener": "", "followers": [], "breaks": [], "longest": 1}, "slots": {"split": true, "kinds": {"#cell SKU": "#cell SKU", "#cell Name": "#cell Name", "#cell Kind": "#cell Kind", "#cell Price": "#cell Price"}, "children": {"#cell SKU": {"whole": true, "columns": {"text": "sku"}}, "#cell Name": {"whole": true, "columns": {"text": "name"}}, "#cell Kind": {"whole": true, "columns": {"text": "kind"}}, "#cell Price": {"whole": true, "columns": {"text": "price"}}}}, "labels": [], "core": ["sku", "name", "kind", "price"], "dress": "", "learned_from": 10, "adverts": false}], "unclosed": []}, "lessons": {"replay": {"session": "PLAIN", "opening": {"requests": [{"method": "GET", "url": "http://127.0.0.1:43807/", "headers": {"accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/jxl,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7", "upgrade-insecure-requests": "1"}, "body": ""}], "tokens": []}, "template": {"examples": [{"values": {"name": [""], "kind": [""]}, "request": ["GET", "http://127.0.0.1:43807/search?name=&kind=", {"referer": "http://127.0.0.1:43807/", "upgrade-insecure-requests": "1"}, ""], "encoding": "utf-8"}], "scripted": false, "ignored": [], "proven": [["name", [["query", "name"]]], ["kind", [["query", "kind"]]]]}, "from_blank": false}, "ends": [false, false, 9], "believed": ["blocked", "none", "rows", "too_many"], "refusals": []}, "details": null, "profile": null, "next": "//a[normalize-space()=''Next'']", "pins": {"columns": {}}, "matched": []}','{"id": "148dd304", "site": "127.0.0.1:43807", "url": "http://127.0.0.1:43807/", "title": "Find a part", "status": "complete", "reason": "all 12 rows that the site counts were seen", "missing": 0, "covered": "", "queries": 16, "pages": 17, "pages_in_browser": 0, "records": 12, "columns": ["sku", "name", "kind", "price"], "notes": []}',1,NULL);
INSERT INTO "forms" VALUES(2,'148dd304','127.0.0.1:43807','http://127.0.0.1:43807/','en','{"run": 2, "recipe": {"id": "148dd304", "url": "http://127.0.0.1:43807/", "form": {"index": 0, "xpath": "//form", "action": "http://127.0.0.1:43807/search", "method": "GET", "fields": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "hidden": [], "tree": {"label": null, "children": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "label_box": null}, "title": "Find a part", "kind": "search", "reason": "its button searches", "search_button": {"xpath": "//form/button[1]", "text": "Search", "name": "", "value": ""}, "language": "en", "segments": [{"attribute": "Name", "operators": [], "operands": ["name"]}, {"attribute": "Kind", "operators": [], "operands": ["kind"]}]}, "accepts_terms": false, "always": []}, "picked": [], "key": {"columns": ["sku"], "link": false, "dropped": [], "varying": [], "given": false, "shows_date": false}, "columns": [{"name": "sku", "link": false, "image": false, "volatile": false}, {"name": "name", "link": false, "image": false, "volatile": false}, {"name": "kind", "link": false, "image": false, "volatile": false}, {"name": "price", "link": false, "image": false, "volatile": false}], "template": {"columns": [{"name": "sku", "link": false, "image": false, "volatile": false}, {"name": "name", "link": false, "image": false, "volatile": false}, {"name": "kind", "link": false, "image": false, "volatile": false}, {"name": "price", "link": false, "image": false, "volatile": false}], "layouts": [{"locator": {"parents": "/html/body/table/tbody", "tag": "tr", "extent": "row", "marker": "", "width": 1, "opener": "", "followers": [], "breaks": [], "longest": 1}, "slots": {"split": true, "kinds": {"#cell SKU": "#cell SKU", "#cell Name": "#cell Name", "#cell Kind": "#cell Kind", "#cell Price": "#cell Price"}, "children": {"#cell SKU": {"whole": true, "columns": {"text": "sku"}}, "#cell Name": {"whole": true, "columns": {"text": "name"}}, "#cell Kind": {"whole": true, "columns": {"text": "kind"}}, "#cell Price": {"whole": true, "columns": {"text": "price"}}}}, "labels": [], "core": ["sku", "name", "kind", "price"], "dress": "", "learned_from": 10, "adverts": false}], "unclosed": []}, "lessons": {"replay": {"session": "PLAIN", "opening": {"requests": [{"method": "GET", "url": "http://127.0.0.1:43807/", "headers": {"accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/jxl,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7", "upgrade-insecure-requests": "1"}, "body": ""}], "tokens": []}, "template": {"examples": [{"values": {"name": [""], "kind": [""]}, "request": ["GET", "http://127.0.0.1:43807/search?name=&kind=", {"referer": "http://127.0.0.1:43807/", "upgrade-insecure-requests": "1"}, ""], "encoding": "utf-8"}], "scripted": false, "ignored": [], "proven": [["kind", [["query", "kind"]]], ["name", [["query", "name"]]]]}, "from_blank": false}, "ends": [false, false, 9], "believed": ["blocked", "none", "rows", "too_many"], "refusals": []}, "details": null, "profile": null, "next": "//a[normalize-space()=''Next'']", "pins": {"columns": {}}, "matched": []}','{"id": "148dd304", "site": "127.0.0.1:43807", "url": "http://127.0.0.1:43807/", "title": "Find a part", "status": "complete", "reason": "all 11 rows that the site counts were seen", "missing": 0, "covered": "", "queries": 16, "pages": 17, "pages_in_browser": 0, "records": 11, "columns": ["sku", "name", "kind", "price"], "notes": []}',1,NULL);
CREATE TABLE lookups (
	run INTEGER NOT NULL, 
	form TEXT NOT NULL, 
	asked TEXT NOT NULL, 
	offers JSON NOT NULL, 
	PRIMARY KEY (run, form, asked)
);
CREATE TABLE pages (
	run INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	"query" INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	at TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	message TEXT NOT NULL, 
	total BIGINT, 
	exact BOOLEAN, 
	capped BOOLEAN NOT NULL, 
	next TEXT, 
	payload BOOLEAN NOT NULL, 
	archive TEXT, 
	PRIMARY KEY (run, number)
);
INSERT INTO "pages" VALUES(1,1,1,1,'http://127.0.0.1:43807/search?name=&kind=','2027-01-05T20:42:30Z','rows','',12,1,0,'http://127.0.0.1:43807/search?name=&kind=&page=2',0,NULL);
INSERT INTO "pages" VALUES(1,2,1,2,'http://127.0.0.1:43807/search?name=&kind=&page=2','2027-01-05T20:42:30Z','rows','',12,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,3,2,1,'http://127.0.0.1:43807/search?name=&kind=Bolt','2027-01-05T20:42:30Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,4,3,1,'http://127.0.0.1:43807/search?name=&kind=Gear','2027-01-05T20:42:30Z','rows','',7,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,5,4,1,'http://127.0.0.1:43807/search?name=&kind=Valve','2027-01-05T20:42:30Z','rows','',1,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,6,5,1,'http://127.0.0.1:43807/search?name=small&kind=','2027-01-05T20:42:30Z','rows','',5,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,7,6,1,'http://127.0.0.1:43807/search?name=smith&kind=','2027-01-05T20:42:30Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,8,7,1,'http://127.0.0.1:43807/search?name=green&kind=','2027-01-05T20:42:30Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,9,8,1,'http://127.0.0.1:43807/search?name=johnson&kind=','2027-01-05T20:42:30Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,10,9,1,'http://127.0.0.1:43807/search?name=red&kind=','2027-01-05T20:42:31Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,11,10,1,'http://127.0.0.1:43807/search?name=williams&kind=','2027-01-05T20:42:31Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,12,11,1,'http://127.0.0.1:43807/search?name=large&kind=','2027-01-05T20:42:31Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,13,12,1,'http://127.0.0.1:43807/search?name=brown&kind=','2027-01-05T20:42:31Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,14,13,1,'http://127.0.0.1:43807/search?name=bent&kind=','2027-01-05T20:42:31Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,15,14,1,'http://127.0.0.1:43807/search?name=jones&kind=','2027-01-05T20:42:31Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,16,15,1,'http://127.0.0.1:43807/search?name=black&kind=','2027-01-05T20:42:31Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(1,17,16,1,'http://127.0.0.1:43807/search?name=garcia&kind=','2027-01-05T20:42:31Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,1,1,1,'http://127.0.0.1:43807/search?name=&kind=','2027-01-05T20:42:35Z','rows','',11,1,0,'http://127.0.0.1:43807/search?name=&kind=&page=2',0,NULL);
INSERT INTO "pages" VALUES(2,2,1,2,'http://127.0.0.1:43807/search?name=&kind=&page=2','2027-01-05T20:42:35Z','rows','',11,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,3,2,1,'http://127.0.0.1:43807/search?name=&kind=Bolt','2027-01-05T20:42:35Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,4,3,1,'http://127.0.0.1:43807/search?name=&kind=Gear','2027-01-05T20:42:35Z','rows','',6,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,5,4,1,'http://127.0.0.1:43807/search?name=&kind=Valve','2027-01-05T20:42:35Z','rows','',1,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,6,5,1,'http://127.0.0.1:43807/search?name=small&kind=','2027-01-05T20:42:35Z','rows','',5,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,7,6,1,'http://127.0.0.1:43807/search?name=smith&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,8,7,1,'http://127.0.0.1:43807/search?name=green&kind=','2027-01-05T20:42:35Z','rows','',4,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,9,8,1,'http://127.0.0.1:43807/search?name=johnson&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,10,9,1,'http://127.0.0.1:43807/search?name=bent&kind=','2027-01-05T20:42:35Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,11,10,1,'http://127.0.0.1:43807/search?name=williams&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,12,11,1,'http://127.0.0.1:43807/search?name=red&kind=','2027-01-05T20:42:35Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,13,12,1,'http://127.0.0.1:43807/search?name=brown&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,14,13,1,'http://127.0.0.1:43807/search?name=large&kind=','2027-01-05T20:42:35Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,15,14,1,'http://127.0.0.1:43807/search?name=jones&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,16,15,1,'http://127.0.0.1:43807/search?name=black&kind=','2027-01-05T20:42:35Z','rows','',3,1,0,NULL,0,NULL);
INSERT INTO "pages" VALUES(2,17,16,1,'http://127.0.0.1:43807/search?name=garcia&kind=','2027-01-05T20:42:35Z','none','No parts found.',NULL,NULL,0,NULL,0,NULL);
CREATE TABLE queries (
	run INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	form TEXT NOT NULL, 
	"values" JSON NOT NULL, 
	shown JSON NOT NULL, 
	again INTEGER NOT NULL, 
	marks JSON NOT NULL, 
	at TEXT NOT NULL, 
	ending TEXT, 
	detail TEXT, 
	PRIMARY KEY (run, number)
);
INSERT INTO "queries" VALUES(1,1,'148dd304','[]','{}',0,'[[], []]','2027-01-05T20:42:29Z','last_page','');
INSERT INTO "queries" VALUES(1,2,'148dd304','[["kind", ["Bolt"]]]','{"Kind": "Bolt"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,3,'148dd304','[["kind", ["Gear"]]]','{"Kind": "Gear"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,4,'148dd304','[["kind", ["Valve"]]]','{"Kind": "Valve"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,5,'148dd304','[["name", ["small"]]]','{"Name": "small"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,6,'148dd304','[["name", ["smith"]]]','{"Name": "smith"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,7,'148dd304','[["name", ["green"]]]','{"Name": "green"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,8,'148dd304','[["name", ["johnson"]]]','{"Name": "johnson"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,9,'148dd304','[["name", ["red"]]]','{"Name": "red"}',0,'[[], []]','2027-01-05T20:42:30Z','last_page','');
INSERT INTO "queries" VALUES(1,10,'148dd304','[["name", ["williams"]]]','{"Name": "williams"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,11,'148dd304','[["name", ["large"]]]','{"Name": "large"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,12,'148dd304','[["name", ["brown"]]]','{"Name": "brown"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,13,'148dd304','[["name", ["bent"]]]','{"Name": "bent"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,14,'148dd304','[["name", ["jones"]]]','{"Name": "jones"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,15,'148dd304','[["name", ["black"]]]','{"Name": "black"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(1,16,'148dd304','[["name", ["garcia"]]]','{"Name": "garcia"}',0,'[[], []]','2027-01-05T20:42:31Z','last_page','');
INSERT INTO "queries" VALUES(2,1,'148dd304','[]','{}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,2,'148dd304','[["kind", ["Bolt"]]]','{"Kind": "Bolt"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,3,'148dd304','[["kind", ["Gear"]]]','{"Kind": "Gear"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,4,'148dd304','[["kind", ["Valve"]]]','{"Kind": "Valve"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,5,'148dd304','[["name", ["small"]]]','{"Name": "small"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,6,'148dd304','[["name", ["smith"]]]','{"Name": "smith"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,7,'148dd304','[["name", ["green"]]]','{"Name": "green"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,8,'148dd304','[["name", ["johnson"]]]','{"Name": "johnson"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,9,'148dd304','[["name", ["bent"]]]','{"Name": "bent"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,10,'148dd304','[["name", ["williams"]]]','{"Name": "williams"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,11,'148dd304','[["name", ["red"]]]','{"Name": "red"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,12,'148dd304','[["name", ["brown"]]]','{"Name": "brown"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,13,'148dd304','[["name", ["large"]]]','{"Name": "large"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,14,'148dd304','[["name", ["jones"]]]','{"Name": "jones"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,15,'148dd304','[["name", ["black"]]]','{"Name": "black"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
INSERT INTO "queries" VALUES(2,16,'148dd304','[["name", ["garcia"]]]','{"Name": "garcia"}',0,'[[], []]','2027-01-05T20:42:35Z','last_page','');
CREATE TABLE records (
	run INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	page INTEGER NOT NULL, 
	cells TEXT NOT NULL, 
	raw TEXT, 
	PRIMARY KEY (run, number)
);
INSERT INTO "records" VALUES(1,1,'f4b261fec34315e33f18','a05051f504dc01ce',1,'{"sku":"P-1000","name":"green bent part","kind":"Bolt","price":"$335.32"}',NULL);
INSERT INTO "records" VALUES(1,2,'01040d504272765f36d9','8ae332f1a9426fc8',1,'{"sku":"P-1001","name":"red large part","kind":"Gear","price":"$619.98"}',NULL);
INSERT INTO "records" VALUES(1,3,'8cfc730b512c22cdb3c4','c13e35b05d470ffd',1,'{"sku":"P-1002","name":"grey small part","kind":"Bolt","price":"$640.44"}',NULL);
INSERT INTO "records" VALUES(1,4,'e8be7c3ca822357814f7','1b4359ac40c7d821',1,'{"sku":"P-1003","name":"red large part","kind":"Gear","price":"$797.18"}',NULL);
INSERT INTO "records" VALUES(1,5,'8c9977290fd3cbf3940d','a819fbda9ad9cac5',1,'{"sku":"P-1004","name":"red bent part","kind":"Gear","price":"$350.08"}',NULL);
INSERT INTO "records" VALUES(1,6,'806965765f3a59142cfa','6830bf576739e6ec',1,'{"sku":"P-1005","name":"green bent part","kind":"Bolt","price":"$417.06"}',NULL);
INSERT INTO "records" VALUES(1,7,'bf650b5540e558efd0e6','8cc00e186c098a68',1,'{"sku":"P-1006","name":"red small part","kind":"Bolt","price":"$852.37"}',NULL);
INSERT INTO "records" VALUES(1,8,'b50d2d4c96b5cfcdd7cb','77066c8ac342ce46',1,'{"sku":"P-1007","name":"black small part","kind":"Gear","price":"$900.78"}',NULL);
INSERT INTO "records" VALUES(1,9,'fed6cfe8598b6a2de11c','d29a410ef809e1fa',1,'{"sku":"P-1008","name":"green large part","kind":"Valve","price":"$39.06"}',NULL);
INSERT INTO "records" VALUES(1,10,'6532a3e1f8e2aecd34e0','6ed0ebb5bcfa09b4',1,'{"sku":"P-1009","name":"black small part","kind":"Gear","price":"$650.87"}',NULL);
INSERT INTO "records" VALUES(1,11,'1363b55a3d6577fcc524','253c3b26cc84abc3',2,'{"sku":"P-1010","name":"black small part","kind":"Gear","price":"$303.60"}',NULL);
INSERT INTO "records" VALUES(1,12,'fca0a6f288d16d2d1e97','c1c96c827b9b28b7',2,'{"sku":"P-1011","name":"green large part","kind":"Gear","price":"$29.16"}',NULL);
INSERT INTO "records" VALUES(2,1,'f4b261fec34315e33f18','39a60c52b145ba21',1,'{"sku":"P-1000","name":"green bent part","kind":"Bolt","price":"$1.00"}',NULL);
INSERT INTO "records" VALUES(2,2,'8cfc730b512c22cdb3c4','c13e35b05d470ffd',1,'{"sku":"P-1002","name":"grey small part","kind":"Bolt","price":"$640.44"}',NULL);
INSERT INTO "records" VALUES(2,3,'e8be7c3ca822357814f7','1b4359ac40c7d821',1,'{"sku":"P-1003","name":"red large part","kind":"Gear","price":"$797.18"}',NULL);
INSERT INTO "records" VALUES(2,4,'8c9977290fd3cbf3940d','a819fbda9ad9cac5',1,'{"sku":"P-1004","name":"red bent part","kind":"Gear","price":"$350.08"}',NULL);
INSERT INTO "records" VALUES(2,5,'806965765f3a59142cfa','6830bf576739e6ec',1,'{"sku":"P-1005","name":"green bent part","kind":"Bolt","price":"$417.06"}',NULL);
INSERT INTO "records" VALUES(2,6,'bf650b5540e558efd0e6','8cc00e186c098a68',1,'{"sku":"P-1006","name":"red small part","kind":"Bolt","price":"$852.37"}',NULL);
INSERT INTO "records" VALUES(2,7,'b50d2d4c96b5cfcdd7cb','77066c8ac342ce46',1,'{"sku":"P-1007","name":"black small part","kind":"Gear","price":"$900.78"}',NULL);
INSERT INTO "records" VALUES(2,8,'fed6cfe8598b6a2de11c','d29a410ef809e1fa',1,'{"sku":"P-1008","name":"green large part","kind":"Valve","price":"$39.06"}',NULL);
INSERT INTO "records" VALUES(2,9,'6532a3e1f8e2aecd34e0','6ed0ebb5bcfa09b4',1,'{"sku":"P-1009","name":"black small part","kind":"Gear","price":"$650.87"}',NULL);
INSERT INTO "records" VALUES(2,10,'1363b55a3d6577fcc524','253c3b26cc84abc3',1,'{"sku":"P-1010","name":"black small part","kind":"Gear","price":"$303.60"}',NULL);
INSERT INTO "records" VALUES(2,11,'fca0a6f288d16d2d1e97','c1c96c827b9b28b7',2,'{"sku":"P-1011","name":"green large part","kind":"Gear","price":"$29.16"}',NULL);
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	spider TEXT NOT NULL, 
	arguments JSON NOT NULL, 
	today TEXT NOT NULL, 
	started TEXT NOT NULL, 
	ended TEXT, 
	state TEXT NOT NULL, 
	slot TEXT, 
	summary JSON, 
	in_history BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES(1,'8f199ba027973004','forms','{"sites": "http://127.0.0.1:43807/"}','2027-01-05','2027-01-05T20:42:27Z','2027-01-05T20:42:31Z','finished',NULL,'{"forms": [{"id": "148dd304", "site": "127.0.0.1:43807", "url": "http://127.0.0.1:43807/", "title": "Find a part", "status": "complete", "reason": "all 12 rows that the site counts were seen", "missing": 0, "covered": "", "queries": 16, "pages": 17, "pages_in_browser": 0, "records": 12, "columns": ["sku", "name", "kind", "price"], "notes": []}], "left_alone": [], "failed_sites": [], "errors": [], "alerts": [], "interrupted": false, "resumed": false, "records": 12}',1);
INSERT INTO "runs" VALUES(2,'8f199ba027973004','forms','{"sites": "http://127.0.0.1:43807/"}','2027-01-05','2027-01-05T20:42:34Z','2027-01-05T20:42:35Z','finished',NULL,'{"forms": [{"id": "148dd304", "site": "127.0.0.1:43807", "url": "http://127.0.0.1:43807/", "title": "Find a part", "status": "complete", "reason": "all 11 rows that the site counts were seen", "missing": 0, "covered": "", "queries": 16, "pages": 17, "pages_in_browser": 0, "records": 11, "columns": ["sku", "name", "kind", "price"], "notes": []}], "left_alone": [], "failed_sites": [], "errors": [], "alerts": [], "interrupted": false, "resumed": false, "records": 11}',1);
CREATE TABLE sightings (
	run INTEGER NOT NULL, 
	page INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	record INTEGER NOT NULL, 
	PRIMARY KEY (run, page, position)
);
INSERT INTO "sightings" VALUES(1,1,1,1);
INSERT INTO "sightings" VALUES(1,1,2,2);
INSERT INTO "sightings" VALUES(1,1,3,3);
INSERT INTO "sightings" VALUES(1,1,4,4);
INSERT INTO "sightings" VALUES(1,1,5,5);
INSERT INTO "sightings" VALUES(1,1,6,6);
INSERT INTO "sightings" VALUES(1,1,7,7);
INSERT INTO "sightings" VALUES(1,1,8,8);
INSERT INTO "sightings" VALUES(1,1,9,9);
INSERT INTO "sightings" VALUES(1,1,10,10);
INSERT INTO "sightings" VALUES(1,2,1,11);
INSERT INTO "sightings" VALUES(1,2,2,12);
INSERT INTO "sightings" VALUES(1,3,1,1);
INSERT INTO "sightings" VALUES(1,3,2,3);
INSERT INTO "sightings" VALUES(1,3,3,6);
INSERT INTO "sightings" VALUES(1,3,4,7);
INSERT INTO "sightings" VALUES(1,4,1,2);
INSERT INTO "sightings" VALUES(1,4,2,4);
INSERT INTO "sightings" VALUES(1,4,3,5);
INSERT INTO "sightings" VALUES(1,4,4,8);
INSERT INTO "sightings" VALUES(1,4,5,10);
INSERT INTO "sightings" VALUES(1,4,6,11);
INSERT INTO "sightings" VALUES(1,4,7,12);
INSERT INTO "sightings" VALUES(1,5,1,9);
INSERT INTO "sightings" VALUES(1,6,1,3);
INSERT INTO "sightings" VALUES(1,6,2,7);
INSERT INTO "sightings" VALUES(1,6,3,8);
INSERT INTO "sightings" VALUES(1,6,4,10);
INSERT INTO "sightings" VALUES(1,6,5,11);
INSERT INTO "sightings" VALUES(1,8,1,1);
INSERT INTO "sightings" VALUES(1,8,2,6);
INSERT INTO "sightings" VALUES(1,8,3,9);
INSERT INTO "sightings" VALUES(1,8,4,12);
INSERT INTO "sightings" VALUES(1,10,1,2);
INSERT INTO "sightings" VALUES(1,10,2,4);
INSERT INTO "sightings" VALUES(1,10,3,5);
INSERT INTO "sightings" VALUES(1,10,4,7);
INSERT INTO "sightings" VALUES(1,12,1,2);
INSERT INTO "sightings" VALUES(1,12,2,4);
INSERT INTO "sightings" VALUES(1,12,3,9);
INSERT INTO "sightings" VALUES(1,12,4,12);
INSERT INTO "sightings" VALUES(1,14,1,1);
INSERT INTO "sightings" VALUES(1,14,2,5);
INSERT INTO "sightings" VALUES(1,14,3,6);
INSERT INTO "sightings" VALUES(1,16,1,8);
INSERT INTO "sightings" VALUES(1,16,2,10);
INSERT INTO "sightings" VALUES(1,16,3,11);
INSERT INTO "sightings" VALUES(2,1,1,1);
INSERT INTO "sightings" VALUES(2,1,2,2);
INSERT INTO "sightings" VALUES(2,1,3,3);
INSERT INTO "sightings" VALUES(2,1,4,4);
INSERT INTO "sightings" VALUES(2,1,5,5);
INSERT INTO "sightings" VALUES(2,1,6,6);
INSERT INTO "sightings" VALUES(2,1,7,7);
INSERT INTO "sightings" VALUES(2,1,8,8);
INSERT INTO "sightings" VALUES(2,1,9,9);
INSERT INTO "sightings" VALUES(2,1,10,10);
INSERT INTO "sightings" VALUES(2,2,1,11);
INSERT INTO "sightings" VALUES(2,3,1,1);
INSERT INTO "sightings" VALUES(2,3,2,2);
INSERT INTO "sightings" VALUES(2,3,3,5);
INSERT INTO "sightings" VALUES(2,3,4,6);
INSERT INTO "sightings" VALUES(2,4,1,3);
INSERT INTO "sightings" VALUES(2,4,2,4);
INSERT INTO "sightings" VALUES(2,4,3,7);
INSERT INTO "sightings" VALUES(2,4,4,9);
INSERT INTO "sightings" VALUES(2,4,5,10);
INSERT INTO "sightings" VALUES(2,4,6,11);
INSERT INTO "sightings" VALUES(2,5,1,8);
INSERT INTO "sightings" VALUES(2,6,1,2);
INSERT INTO "sightings" VALUES(2,6,2,6);
INSERT INTO "sightings" VALUES(2,6,3,7);
INSERT INTO "sightings" VALUES(2,6,4,9);
INSERT INTO "sightings" VALUES(2,6,5,10);
INSERT INTO "sightings" VALUES(2,8,1,1);
INSERT INTO "sightings" VALUES(2,8,2,5);
INSERT INTO "sightings" VALUES(2,8,3,8);
INSERT INTO "sightings" VALUES(2,8,4,11);
INSERT INTO "sightings" VALUES(2,10,1,1);
INSERT INTO "sightings" VALUES(2,10,2,4);
INSERT INTO "sightings" VALUES(2,10,3,5);
INSERT INTO "sightings" VALUES(2,12,1,3);
INSERT INTO "sightings" VALUES(2,12,2,4);
INSERT INTO "sightings" VALUES(2,12,3,6);
INSERT INTO "sightings" VALUES(2,14,1,3);
INSERT INTO "sightings" VALUES(2,14,2,8);
INSERT INTO "sightings" VALUES(2,14,3,11);
INSERT INTO "sightings" VALUES(2,16,1,7);
INSERT INTO "sightings" VALUES(2,16,2,9);
INSERT INTO "sightings" VALUES(2,16,3,10);
CREATE TABLE sites (
	run INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	survey JSON NOT NULL, 
	PRIMARY KEY (run, url)
);
INSERT INTO "sites" VALUES(1,'http://127.0.0.1:43807/','{"day": "2027-01-05", "sightings": {"148dd304": {"id": "148dd304", "url": "http://127.0.0.1:43807/", "form": {"index": 0, "xpath": "//form", "action": "http://127.0.0.1:43807/search", "method": "GET", "fields": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "hidden": [], "tree": {"label": null, "children": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "label_box": null}, "title": "Find a part", "kind": "search", "reason": "its button searches", "search_button": {"xpath": "//form/button[1]", "text": "Search", "name": "", "value": ""}, "language": "en", "segments": [{"attribute": "Name", "operators": [], "operands": ["name"]}, {"attribute": "Kind", "operators": [], "operands": ["kind"]}]}, "page_text": "Find a part Name Kind Search", "today": null, "pages": ["/"], "fingerprint": "53e4b73d3f11de45"}}, "home_text": "Find a part Name Kind Search", "seed_is_search": false}');
INSERT INTO "sites" VALUES(2,'http://127.0.0.1:43807/','{"day": "2027-01-05", "sightings": {"148dd304": {"id": "148dd304", "url": "http://127.0.0.1:43807/", "form": {"index": 0, "xpath": "//form", "action": "http://127.0.0.1:43807/search", "method": "GET", "fields": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "hidden": [], "tree": {"label": null, "children": [{"key": "name", "name": "name", "control": "text", "xpath": "//input[@name=\"name\"]", "label": "Name", "input_type": "text", "options": [], "default": [], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [50, 80, 227, 101], "label_box": [8, 81, 46, 98]}, {"key": "kind", "name": "kind", "control": "select", "xpath": "//select[@name=\"kind\"]", "label": "Kind", "input_type": "select", "options": [{"value": "", "text": "Any kind", "disabled": false, "xpath": ""}, {"value": "Bolt", "text": "Bolt", "disabled": false, "xpath": ""}, {"value": "Gear", "text": "Gear", "disabled": false, "xpath": ""}, {"value": "Valve", "text": "Valve", "disabled": false, "xpath": ""}], "default": [""], "multiple": false, "required": false, "readonly": false, "disabled": false, "visible": true, "placeholder": "", "minimum": "", "maximum": "", "min_length": null, "max_length": null, "role": "filter", "widest": null, "data_type": "text", "unit": null, "bound": null, "id": "", "hint": "", "date_format": "", "widget": false, "concept": "", "opener": "", "box": [267, 81, 341, 100], "label_box": [231, 81, 263, 98]}], "label_box": null}, "title": "Find a part", "kind": "search", "reason": "its button searches", "search_button": {"xpath": "//form/button[1]", "text": "Search", "name": "", "value": ""}, "language": "en", "segments": [{"attribute": "Name", "operators": [], "operands": ["name"]}, {"attribute": "Kind", "operators": [], "operands": ["kind"]}]}, "page_text": "Find a part Name Kind Search", "today": null, "pages": ["/"], "fingerprint": "53e4b73d3f11de45"}}, "home_text": "Find a part Name Kind Search", "seed_is_search": false}');
CREATE TABLE versions (
	job TEXT NOT NULL, 
	id TEXT NOT NULL, 
	first_run INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	ended_by INTEGER, 
	first_seen TEXT NOT NULL, 
	last_seen TEXT NOT NULL, 
	content TEXT NOT NULL, 
	cells TEXT NOT NULL, 
	language TEXT NOT NULL, 
	source TEXT NOT NULL, 
	"query" TEXT NOT NULL, 
	covered TEXT NOT NULL, 
	PRIMARY KEY (job, id, first_run)
);
INSERT INTO "versions" VALUES('8f199ba027973004','f4b261fec34315e33f18',1,'replaced',2,'2027-01-05T20:42:30Z','2027-01-05T20:42:30Z','a05051f504dc01ce','{"sku":"P-1000","name":"green bent part","kind":"Bolt","price":"$335.32"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:30Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','01040d504272765f36d9',1,'gone',2,'2027-01-05T20:42:30Z','2027-01-05T20:42:30Z','8ae332f1a9426fc8','{"sku":"P-1001","name":"red large part","kind":"Gear","price":"$619.98"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:30Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','8cfc730b512c22cdb3c4',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','c13e35b05d470ffd','{"sku":"P-1002","name":"grey small part","kind":"Bolt","price":"$640.44"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','e8be7c3ca822357814f7',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','1b4359ac40c7d821','{"sku":"P-1003","name":"red large part","kind":"Gear","price":"$797.18"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','8c9977290fd3cbf3940d',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','a819fbda9ad9cac5','{"sku":"P-1004","name":"red bent part","kind":"Gear","price":"$350.08"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','806965765f3a59142cfa',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','6830bf576739e6ec','{"sku":"P-1005","name":"green bent part","kind":"Bolt","price":"$417.06"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','bf650b5540e558efd0e6',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','8cc00e186c098a68','{"sku":"P-1006","name":"red small part","kind":"Bolt","price":"$852.37"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','b50d2d4c96b5cfcdd7cb',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','77066c8ac342ce46','{"sku":"P-1007","name":"black small part","kind":"Gear","price":"$900.78"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','fed6cfe8598b6a2de11c',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','d29a410ef809e1fa','{"sku":"P-1008","name":"green large part","kind":"Valve","price":"$39.06"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','6532a3e1f8e2aecd34e0',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','6ed0ebb5bcfa09b4','{"sku":"P-1009","name":"black small part","kind":"Gear","price":"$650.87"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','1363b55a3d6577fcc524',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','253c3b26cc84abc3','{"sku":"P-1010","name":"black small part","kind":"Gear","price":"$303.60"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','fca0a6f288d16d2d1e97',1,'current',NULL,'2027-01-05T20:42:30Z','2027-01-05T20:42:35Z','c1c96c827b9b28b7','{"sku":"P-1011","name":"green large part","kind":"Gear","price":"$29.16"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=&page=2","form":"148dd304","query":{},"page":2,"at":"2027-01-05T20:42:35Z"}','[]','');
INSERT INTO "versions" VALUES('8f199ba027973004','f4b261fec34315e33f18',2,'current',NULL,'2027-01-05T20:42:35Z','2027-01-05T20:42:35Z','39a60c52b145ba21','{"sku":"P-1000","name":"green bent part","kind":"Bolt","price":"$1.00"}','en','{"url":"http://127.0.0.1:43807/search?name=&kind=","form":"148dd304","query":{},"page":1,"at":"2027-01-05T20:42:35Z"}','[]','');
CREATE INDEX ix_runs_job ON runs (job);
COMMIT;
