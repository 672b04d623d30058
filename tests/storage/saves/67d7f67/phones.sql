PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE game (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
INSERT INTO "game" VALUES(1,'{"code":"tiger-lemon","seats":[{"id":1,"name":"Ana","phone":1,"token":"token-of-ana","bot":false,"eyes_free":false},{"id":2,"name":"Ben","phone":2,"token":"token-of-ben","bot":false,"eyes_free":true},{"id":3,"name":"Pixel","phone":3,"token":"","bot":true,"eyes_free":false}],"bench":[{"id":4,"name":"Cy","phone":4,"token":"token-of-cy","bot":false,"eyes_free":false}],"next_id":5,"round":5,"house_rules":["one_life"],"game":{"progress":{"level":2,"levels":10,"lives":3,"shurikens":1,"face_down":false,"house_rules":["one_life"]},"hands":{"1":[12],"2":[9,15],"3":[99,100]},"stage":"playing","ready":[1,2,3],"agreed":[],"played":[{"card":4,"how":"laid","seat":1,"at":0.02}],"past":[{"number":1,"face_down":false,"played":[{"card":20,"how":"laid","seat":1,"at":0.01},{"card":40,"how":"laid","seat":2,"at":0.02},{"card":60,"how":"laid","seat":3,"at":1.02}]}],"real":null},"team":{"game":"91b7584a2265b1f5","players":["Ana","Ben"],"bots":1,"seats":3,"mixed":false,"earned_blind":false},"gathering":false,"question":null,"mistake":null,"undo":null,"lesson":null}');
CREATE TABLE history (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    team TEXT NOT NULL, counted INTEGER NOT NULL, won INTEGER NOT NULL, game TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'91b7584a2265b1f5','[["ana", "ben"], 1, 3, false, []]',1,0,'{"id":"91b7584a2265b1f5","began":1798519489.808002,"players":["Ana","Ben"],"bots":1,"seats":3,"face_down":false,"house_rules":[],"team_changed":false,"cleared":1,"levels":10,"lives":3,"outcome":"unfinished","counted":1,"told":false}');
CREATE TABLE history_player (name TEXT, place INTEGER, PRIMARY KEY (name, place)) WITHOUT ROWID;
INSERT INTO "history_player" VALUES('ana',1);
INSERT INTO "history_player" VALUES('ben',1);
CREATE INDEX history_by_team ON history (team, counted, won);
COMMIT;
