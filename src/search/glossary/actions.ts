/** What people ask to have done. */
export const ACTIONS: string = `
add|추가|덧붙이다|追加
create|생성|만들다|만들어|만드는|만든|作成|生成
delete|remove|erase|삭제|제거|지우다|지워|지울|지운|없애다|없애|削除|消す|get rid of|wipe|날리다|날려
change|modify|edit|변경|수정|편집|바꾸다|바꿔|바꿀|바꾼|変更|編集|変える
fix|repair|수정|고치다|고쳐|고칠|픽스|修正|直す
move|relocate|이동|옮기다|옮겨|옮길|移動|移す
copy|복사|카피|コピー
paste|붙여넣기|붙여넣다|貼り付け
rename|이름 변경|이름 바꾸기|리네임|名前変更|リネーム
replace|swap out|교체|대체|치환|갈아끼우다|置換|交換
open|열다|열어|열기|개방|오픈|開く|開ける|開放
close|닫다|닫아|닫기|閉じる
install|설치|깔다|깔아|인스톨|インストール
uninstall|설치 제거|언인스톨|アンインストール
reinstall|install|재설치|다시 설치|설치|再インストール
update|업데이트|업뎃|갱신|更新|アップデート
upgrade|version bump|업그레이드|버전업|판올림|アップグレード|バージョンアップ
downgrade|다운그레이드|ダウングレード
rollback|roll back|revert|undo|롤백|원복|되돌리다|되돌려|ロールバック|切り戻し|元に戻す|back out|돌려놓|돌려놔
start|launch|시작|기동|구동|띄우다|띄워|起動|開始
stop|halt|중지|정지|멈추다|멈춰|停止|止める
restart|재시작|재기동|리스타트|다시 시작|再起動|껐다 켜|재실행
reboot|재부팅|리부팅|리부트|再起動|リブート
shutdown|shut down|power off|종료|셧다운|シャットダウン
kill|terminate|강제 종료|죽이다|죽여|強制終了
reload|리로드|다시 읽기|再読み込み|リロード
refresh|새로고침|리프레시|リフレッシュ
run|execute|실행|돌리다|돌려|実行
enable|turn on|activate|활성화|켜다|켜기|켜줘|有効化
disable|turn off|deactivate|비활성화|끄다|끄기|꺼줘|無効化
allow|permit|허용|許可
block|deny|차단|막다|막아|遮断|ブロック|ban
forbid|prohibit|금지|禁止
check|verify|확인|검증|체크|確認|検証|チェック
search|검색|찾다|찾아|検索|探す
save|저장|保存
load|loading|로드|로딩|불러오다|불러와|読み込み|ロード
upload|업로드|アップロード
download|다운로드|내려받다|다운받다|ダウンロード
send|transmit|전송|발송|보내다|보내|送信
receive|수신|受信
import|임포트|가져오기|インポート
export|익스포트|내보내기|エクスポート
connect|connection|연결|접속|커넥션|接続
disconnect|연결 해제|끊다|끊어|切断
setup|set up|셋업|세팅|구축|セットアップ|構築
reset|초기화|리셋|재설정|リセット
initialize|initialise|init|초기화|初期化
clean up|cleanup|prune|purge|정리|청소|비우다|비워|掃除|クリーンアップ|tidy|치우다|치워|整理
increase|raise|늘리다|늘려|증가|증설|상향|増やす|増加|키우다|키워
decrease|reduce|shrink|줄이다|줄여|감소|축소|減らす|削減|lower|낮추다|낮춰|하향|下げる
compress|zip|압축|圧縮
decompress|unzip|압축 해제|압축 풀기|解凍
convert|transform|변환|変換
split|separate|분리|분할|나누다|나눠|쪼개다|쪼개|分割|分離
sync|synchronize|synchronise|동기화|싱크|同期
renew|renewal|갱신|연장|재발급|更新
revoke|폐기|회수|失効
register|registration|등록|登録
cancel|abort|취소|キャンセル|取り消し
retry|재시도|리트라이|再試行|リトライ
skip|건너뛰다|건너뛰어|생략|스킵|スキップ
ignore|무시|無視
exclude|제외|除外
hide|숨기다|숨겨|숨김|非表示|隠す
show|display|표시|보여주다|보여줘|表示
overwrite|덮어쓰다|덮어써|덮어쓰기|上書き
override|오버라이드|재정의|オーバーライド
apply|적용|반영|適用|反映
compare|비교|比較
measure|측정|測定|計測
optimize|optimise|tune|speed up|최적화|튜닝|最適化|高速化
automate|automation|자동화|自動化
investigate|troubleshoot|diagnose|조사|진단|트러블슈팅|調査|診断|look into|살펴보다|살펴봐|원인 파악
share|공유|共有
switch|전환|갈아타다|切り替え
bypass|workaround|우회|回避|バイパス
limit|restrict|제한|한도|制限|上限
wait|대기|기다리다|기다려|待機|待つ
pause|suspend|일시 정지|일시 중지|一時停止
resume|재개|再開
sort|정렬|소팅|ソート|並べ替え
translate|translation|번역|翻訳
summarize|summary|요약|要約
anonymize|anonymise|pseudonymize|de-identify|익명화|가명 처리|비식별|匿名化
destructive|irreversible|파괴적|비가역|되돌릴 수 없|破壊的|不可逆
reconnect|재연결|재접속|再接続
unblock|unban|차단 해제|ブロック解除
unlock|잠금 해제|ロック解除
grant|부여|付与
invite|invitation|초대|招待
scan|스캔|スキャン
resize|리사이즈|크기 조절|リサイズ
extract|추출|抽出
detect|detection|감지|탐지|検知|検出
prevent|prevention|방지|예방|防止
normalize|normalise|정규화|正規化
deduplicate|dedupe|dedup|중복 제거|重複排除
customize|customise|커스터마이징|맞춤 설정|カスタマイズ
trigger|트리거|トリガー
embed|임베드|埋め込み
minify|minification|미니파이|ミニファイ
obfuscate|obfuscation|난독화|難読化
decommission|철거|운영 종료|廃止
reindex|재색인|리인덱싱|再インデックス
rebuild|재빌드|리빌드|再ビルド
redeploy|deploy|재배포|배포|再デプロイ
`;
