/* The channel definition that a client passes to MQCONNX. Weir has no channels, and ignores it. */
#ifndef MQXC_INCLUDED
#define MQXC_INCLUDED

#include "cmqc.h"

struct tagMQCD {
    MQCHAR20 ChannelName;
    MQLONG Version;
    MQLONG ChannelType;
    MQLONG TransportType;
    MQCHAR64 Desc;
    MQCHAR48 QMgrName;
    MQCHAR48 XmitQName;
    MQCHAR20 ShortConnectionName;
    MQCHAR20 MCAName;
    MQCHAR8 ModeName;
    MQCHAR64 TpName;
    MQLONG BatchSize;
    MQLONG DiscInterval;
    MQLONG ShortRetryCount;
    MQLONG ShortRetryInterval;
    MQLONG LongRetryCount;
    MQLONG LongRetryInterval;
    MQCHAR128 SecurityExit;
    MQCHAR128 MsgExit;
    MQCHAR128 SendExit;
    MQCHAR128 ReceiveExit;
    MQLONG SeqNumberWrap;
    MQLONG MaxMsgLength;
    MQLONG PutAuthority;
    MQLONG DataConversion;
    MQCHAR32 SecurityUserData;
    MQCHAR32 MsgUserData;
    MQCHAR32 SendUserData;
    MQCHAR32 ReceiveUserData;

    /* From version 2 */
    MQCHAR12 UserIdentifier;
    MQCHAR12 Password;
    MQCHAR12 MCAUserIdentifier;
    MQLONG MCAType;
    MQCHAR264 ConnectionName;
    MQCHAR12 RemoteUserIdentifier;
    MQCHAR12 RemotePassword;

    /* From version 3 */
    MQCHAR128 MsgRetryExit;
    MQCHAR32 MsgRetryUserData;
    MQLONG MsgRetryCount;
    MQLONG MsgRetryInterval;

    /* From version 4 */
    MQLONG HeartbeatInterval;
    MQLONG BatchInterval;
    MQLONG NonPersistentMsgSpeed;
    MQLONG StrucLength;
    MQLONG ExitNameLength;
    MQLONG ExitDataLength;
    MQLONG MsgExitsDefined;
    MQLONG SendExitsDefined;
    MQLONG ReceiveExitsDefined;
    MQPTR MsgExitPtr;
    MQPTR MsgUserDataPtr;
    MQPTR SendExitPtr;
    MQPTR SendUserDataPtr;
    MQPTR ReceiveExitPtr;
    MQPTR ReceiveUserDataPtr;

    /* From version 5 */
    MQPTR ClusterPtr;
    MQLONG ClustersDefined;
    MQLONG NetworkPriority;

    /* From version 6 */
    MQLONG LongMCAUserIdLength;
    MQLONG LongRemoteUserIdLength;
    MQPTR LongMCAUserIdPtr;
    MQPTR LongRemoteUserIdPtr;
    MQBYTE40 MCASecurityId;
    MQBYTE40 RemoteSecurityId;

    /* From version 7 */
    MQCHAR32 SSLCipherSpec;
    MQPTR SSLPeerNamePtr;
    MQLONG SSLPeerNameLength;
    MQLONG SSLClientAuth;
    MQLONG KeepAliveInterval;
    MQCHAR48 LocalAddress;
    MQLONG BatchHeartbeat;

    /* From version 8 */
    MQLONG HdrCompList[2];
    MQLONG MsgCompList[16];
    MQLONG CLWLChannelRank;
    MQLONG CLWLChannelPriority;
    MQLONG CLWLChannelWeight;
    MQLONG ChannelMonitoring;
    MQLONG ChannelStatistics;

    /* From version 9 */
    MQLONG SharingConversations;
    MQLONG PropertyControl;
    MQLONG MaxInstances;
    MQLONG MaxInstancesPerClient;
    MQLONG ClientChannelWeight;
    MQLONG ConnectionAffinity;

    /* From version 10 */
    MQLONG BatchDataLimit;
    MQLONG UseDLQ;
    MQLONG DefReconnect;

    /* From version 11 */
    MQCHAR64 CertificateLabel;

    /* From version 12 */
    MQLONG SPLProtection;

    /* From version 13 */
    MQLONG QuantumSafeAlgorithm;
    MQLONG QuantumSafeRequired;
};

#define WEIR_MQCD_VALUES(type, transport, heartbeat, compression)                                  \
    {0}, 6, type, transport, {0}, {0}, {0}, {0}, {0}, {0}, {0}, 50, 6000, 10, 60, 999999999, 1200, \
        {0}, {0}, {0}, {0}, 999999999, 4194304, 1, 0, {0}, {0}, {0}, {0}, {0}, {0}, {0}, 1, {0},   \
        {0}, {0}, {0}, {0}, 10, 1000, heartbeat, 0, 2, MQCD_CURRENT_LENGTH, MQ_EXIT_NAME_LENGTH,   \
        MQ_EXIT_DATA_LENGTH, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL,  \
        NULL, {0}, {0}, {0}, NULL, 0, 0, MQKAI_AUTO, {0}, 0, {compression, -1},                    \
        {compression, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}, 0, 0, 50, 0, 0, \
        10, 0, 999999999, 999999999, 0, MQCAFTY_PREFERRED, 5000, 2, 0, {0}, 0, 0, 0
#define MQCD_DEFAULT WEIR_MQCD_VALUES(MQCHT_SENDER, MQXPT_LU62, 300, MQCOMPRESS_NONE)
#define MQCD_CLIENT_CONN_DEFAULT \
    WEIR_MQCD_VALUES(MQCHT_CLNTCONN, MQXPT_TCP, 1, MQCOMPRESS_NOT_AVAILABLE)

#endif
